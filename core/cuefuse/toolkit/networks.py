"""Opens ONNX networks, and prepares sound and pictures for them."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.base.weights import fetch_weights

MOST_BYTES = 2**31 - 2**20
"""What one ONNX message can hold."""
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def session(network: Path | bytes, *, threads: int = 1) -> Any:
    """An ONNX Runtime session on the processor. A file that is not our own goes through `self_contained` first."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads, options.log_severity_level = threads, 1, 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # decoding needs the cores meanwhile
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def self_contained(name: str, file: str) -> bytes:
    """The network of a `WeightsName`, with its weights inside. `file` is its place in a folder or repository.

    An ONNX file can name any file as holding its weights, and would then give that file's bytes as a track. So they
    are read here, and only from files beside it whose names begin with its own, such as model.onnx.data.
    """
    import onnx
    from google.protobuf.message import DecodeError

    is_file = Path(name).is_absolute() and Path(name).is_file()
    path = Path(name) if is_file else fetch_weights(name, files=[file]) / file

    def beside(location: str) -> Path:
        if not location.startswith(path.name) or {"/", "\\", "\0"} & set(location):
            raise CuefuseError(f"{path}: keeps its weights in {location!r}. Only {path.name}* beside it is read.")
        if not is_file:
            return fetch_weights(name, files=[other := file.removesuffix(path.name) + location]) / other
        if path.with_name(location).is_symlink():
            raise CuefuseError(f"{path.with_name(location)}: is a link, which weights may not be.")
        return path.with_name(location)

    try:
        model = onnx.load_model_from_string(data := _read(path, room=MOST_BYTES))
        model.DiscardUnknownFields()
        room = MOST_BYTES - len(data)
        for tensor in _messages(model):
            if isinstance(tensor, onnx.TensorProto) and (tensor.external_data or tensor.data_location):
                tensor.raw_data = _weights_of(tensor, beside, room)
                room -= len(tensor.raw_data)
                tensor.ClearField("external_data")
                tensor.ClearField("data_location")
    except DecodeError as error:
        raise CuefuseError(f"{path}: is not an ONNX network.") from error
    except OSError as error:
        raise CuefuseError(f"{error.filename or path}: cannot be read: {error.strerror}.") from error
    return bytes(model.SerializeToString())


def _messages(message: Any) -> Iterator[Any]:
    """All of them, since tensors also lie in attributes, subgraphs and functions."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from _messages(inner)


def _weights_of(tensor: Any, beside: Callable[[str], Path], room: int) -> bytes:
    place = {entry.key: str(entry.value) for entry in tensor.external_data}
    path = beside(place.get("location", ""))
    numbers = {key: place[key] for key in ("offset", "length") if key in place}
    if not all(text.isdecimal() and len(text) < 16 for text in numbers.values()):
        raise CuefuseError(f"{path}: the place of the weights {tensor.name!r} in it is damaged.")
    return _read(path, room=room, **{key: int(text) for key, text in numbers.items()})


def _read(path: Path, *, room: int, offset: int = 0, length: float = math.inf) -> bytes:
    if not path.is_file():
        raise CuefuseError(f"{path}: no such file.")
    if (size := int(min(length, max(path.stat().st_size - offset, 0)))) > room:
        raise CuefuseError(f"{path}: the network is larger than the limit of 2 GB.")
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(size)


def could_be_same(name: str, other: str) -> bool:
    """Of two `WeightsName`s. A local copy may have been moved, and is then named anew."""
    return name == other or Path(name).is_absolute()


def resized(pixels: Array, size: tuple[int, int]) -> Array:
    """An RGB picture stretched to (width, height)."""
    import cv2

    shrinks = pixels.shape[1] > size[0]
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC))


def planes(
    pixels: Array, mean: Sequence[float] = IMAGENET_MEAN, deviation: Sequence[float] = IMAGENET_DEVIATION
) -> Floats:
    """An RGB picture as standardised floats of shape (3, height, width)."""
    return np.ascontiguousarray(((pixels / 255 - mean) / deviation).transpose(2, 0, 1), np.float32)
