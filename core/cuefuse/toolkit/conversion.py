"""Hugging Face safetensors converted for CTranslate2: once, with no torch, whole or not at all."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.weights import converted_weights_folder

log = logging.getLogger(__name__)

Tensors = Mapping[str, Array]
LAYOUT = 1
"""Raise it when the same weights come to be converted differently."""


def fill(layer: Any, tensors: Tensors, *names: str) -> None:
    """Set a layer norm, convolution or linear layer of a spec. Several linear layers are fused into one."""
    weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
    bias = np.concatenate(
        [tensors.get(f"{n}.bias", np.zeros(len(tensors[f"{n}.weight"]), weight.dtype)) for n in names]
    )
    if hasattr(layer, "gamma"):
        layer.gamma, layer.beta = weight, bias
    else:
        layer.weight, layer.bias = weight, bias


def converted(source: Path, describe: Callable[[Path, Tensors], Any], *, variant: str = "") -> Path:
    """A folder with the int8 model and its tokenizer. `describe` makes the spec from a folder and its tensors.

    `variant` names whatever else the spec is made from, such as an adapter.
    """
    try:
        files = [path.resolve(strict=True) for path in (source / "model.safetensors", *sorted(source.glob("*.json")))]
        # The hub names a blob by its content, so a cache that is copied to another machine stays converted.
        stamps = [path.name if path.parent.name == "blobs" else file_stamp(path) for path in files]
        target = converted_weights_folder() / key_of(LAYOUT, [*stamps, variant] if variant else stamps)
        if not target.is_dir():
            log.warning("Converting the downloaded weights for CTranslate2. This happens once.")
            _save(_spec(source, describe), source / "tokenizer.json", target)
    except OSError as error:
        raise CuefuseError(f"{error.filename or source}: the weights cannot be converted: {error.strerror}.") from error
    return target


def _spec(source: Path, describe: Callable[[Path, Tensors], Any]) -> Any:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        spec = describe(source, load_file(source / "model.safetensors"))
        spec.validate()
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise CuefuseError(f"{source}: damaged, or not the kind of model that is needed here ({error!r}).") from error
    spec.optimize(quantization="int8")
    return spec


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
