"""A state as one zip of JSON and .npy arrays. Reading one runs no code."""

import io
import json
import threading
import zipfile
import zlib
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, State

MANIFEST = "manifest.json"
ARRAY = "$array"
_ONE_READER = threading.Lock()
"""NumPy parses an array's header with `ast`, which in Python 3.11 can fail when two threads use it at once."""


class BundleError(ValueError):
    """The bytes are not a bundle, or are past a limit."""


def pack(state: State, *, compress: bool = False) -> bytes:
    """Equal states give equal bytes. Raises TypeError for a value that is neither JSON nor a plain array."""
    arrays: list[Array] = []

    def encode(value: object) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise TypeError(f"a {type(value).__name__} cannot be stored, only JSON values and numeric arrays")
        arrays.append(value)
        return {ARRAY: f"arrays/{len(arrays) - 1}.npy"}

    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(state, default=encode), method)
        for index, array in enumerate(arrays):
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"arrays/{index}.npy"), member.getbuffer(), method)
    return buffer.getvalue()


def unpack(data: bytes, *, limit: float = np.inf, json_limit: float = np.inf) -> State:
    """The limits are on the unzipped bytes of the whole and of its JSON."""
    arrays: dict[str, Array] = {}

    def decode(value: dict[str, Any]) -> Any:
        if ARRAY not in value:
            return value
        if value[ARRAY] not in arrays:
            with _ONE_READER, archive.open(value[ARRAY]) as member:
                array = arrays[value[ARRAY]] = np.lib.format.read_array(member, allow_pickle=False)
            if not array.itemsize or (not array.size and max(array.shape) > limit):
                raise BundleError("an array claims a size that it does not hold")
        return arrays[value[ARRAY]]

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise BundleError("it is compressed in a way that cuefuse does not use")
            if sum(member.file_size for member in members) > limit:
                raise BundleError(f"it unzips to more than the limit of {limit / 2**20:.0f} MB")
            if (size := archive.getinfo(MANIFEST).file_size) > json_limit:
                raise BundleError(f"its JSON is larger than the limit of {json_limit / 2**20:.0f} MB")
            with archive.open(MANIFEST) as manifest:
                state = json.loads(manifest.read(size), object_hook=decode)
    except BundleError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        RuntimeError,
        MemoryError,
    ) as error:
        raise BundleError(f"it is damaged or of another kind ({error})") from error
    if not isinstance(state, dict):
        raise BundleError("it is of another kind")
    return state
