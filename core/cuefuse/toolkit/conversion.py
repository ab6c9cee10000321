"""Hugging Face safetensors converted for CTranslate2: once, with no torch, whole or not at all."""

import hashlib
import json
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import read_text
from cuefuse.base.weights import converted_weights_folder

log = logging.getLogger(__name__)

Tensors = Mapping[str, Array]
SHARD_INDEX = "model.safetensors.index.json"
_NUMBER_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I64": "<i8", "I32": "<i4", "BOOL": "?"}
LAYOUT = 1
"""Raise it when the same weights come to be converted differently."""


def fill(layer: Any, tensors: Tensors, *names: str) -> None:
    """Set a layer norm, convolution or linear layer of a spec. Several linear layers are fused into one."""
    weights = [tensors[f"{name}.weight"] for name in names]
    weight = np.concatenate(weights) if len(names) > 1 else weights[0]
    bias = np.concatenate(
        [tensors.get(f"{n}.bias", np.zeros(len(tensors[f"{n}.weight"]), weight.dtype)) for n in names]
    )
    if hasattr(layer, "gamma"):
        layer.gamma, layer.beta = weight, bias
    else:
        layer.weight, layer.bias = weight, bias


def tensor_files(source: Path) -> list[str]:
    """The names of a model's safetensors files: one, or the shards that its index lists."""
    if (source / "model.safetensors").is_file() or not (source / SHARD_INDEX).is_file():
        return ["model.safetensors"]
    try:
        return sorted({Path(file).name for file in json.loads(read_text(source / SHARD_INDEX))["weight_map"].values()})
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise CuefuseError(f"{source / SHARD_INDEX}: damaged, or not an index of shards.") from error


def converted(
    source: Path,
    describe: Callable[[Path, Tensors], Any],
    *,
    adapter: Path | None = None,
    tokenizer: Path | None = None,
) -> Path:
    """A folder with the int8 model and a tokenizer. `describe` makes the spec from a folder and its tensors.

    An `adapter` is an .npz of changes. The product of its `NAME.up` and `NAME.down` is added to the weight of the
    layer `NAME`, and any array that has a tensor's name is added to that tensor.
    """
    try:
        read = [*(source / file for file in tensor_files(source)), *sorted(source.glob("*.json"))]
        files = [path.resolve(strict=True) for path in read]
        # The hub names a blob by its content, so a cache that is copied to another machine stays converted.
        stamps = [path.name if path.parent.name == "blobs" else file_stamp(path) for path in files]
        stamps += [hashlib.sha256(adapter.read_bytes()).hexdigest()] if adapter else []
        target = converted_weights_folder() / key_of(LAYOUT, stamps)
        if not target.is_dir():
            log.warning("Converting the downloaded weights for CTranslate2. This happens once.")
            _save(_spec(source, describe, adapter), tokenizer or source / "tokenizer.json", target)
    except OSError as error:
        raise CuefuseError(f"{error.filename or source}: the weights cannot be converted: {error.strerror}.") from error
    return target


def _spec(source: Path, describe: Callable[[Path, Tensors], Any], adapter: Path | None) -> Any:
    from safetensors import SafetensorError

    try:
        tensors = {name: values for file in tensor_files(source) for name, values in _tensors(source / file)}
        if adapter:
            _adapt(tensors, adapter)
        spec = describe(source, tensors)
        spec.validate()
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise CuefuseError(f"{source}: damaged, or not the kind of model that is needed here ({error!r}).") from error
    spec.optimize(quantization="int8")
    return spec


def _adapt(tensors: dict[str, Array], adapter: Path) -> None:
    with np.load(adapter) as parts:
        for layer in (name.removesuffix(".up") for name in parts if name.endswith(".up")):
            tensors[f"{layer}.weight"] += parts[f"{layer}.up"].astype("f4") @ parts[f"{layer}.down"].astype("f4")
        for name in tensors.keys() & parts.keys():
            tensors[name] += parts[name]


def _tensors(path: Path) -> Iterator[tuple[str, Array]]:
    """They are mapped and not read, since Whisper's large model would take 9 GB to convert."""
    from safetensors import safe_open

    with safe_open(path, "np") as file:
        names = file.keys()  # opening checks the header
    data = np.memmap(path, np.uint8, "c").view(np.ndarray)
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:body].tobytes())
    for name in names:
        stored = header[name]
        values = (
            data[body:][slice(*stored["data_offsets"])].view(_NUMBER_TYPES[stored["dtype"]]).reshape(stored["shape"])
        )
        # NumPy has no bfloat16, which is the upper half of a float32.
        yield name, (values.astype("<u4") << 16).view("<f4") if stored["dtype"] == "BF16" else values


def _save(spec: Any, tokenizer: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=target.parent, prefix=".converting-"))
    try:
        spec.save(str(scratch))
        shutil.copyfile(tokenizer, scratch / tokenizer.name)
        scratch.chmod(target.parent.stat().st_mode)  # a temporary folder is private, and the cache may be shared
        scratch.rename(target)
    except OSError:
        if not target.is_dir():  # else another process finished first
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
