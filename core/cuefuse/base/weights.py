"""Pretrained weights: the only thing that cuefuse fetches, once, and it says so."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, StringConstraints, ValidationInfo

from cuefuse.base.errors import CuefuseError

log = logging.getLogger(__name__)

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def _permitted(name: str, info: ValidationInfo) -> str:
    """A pipeline or model file may come from a stranger, so it may only name folders beside itself."""
    context = info.context or {}
    home: Path | None = context.get("folder")
    trusted = home is None or name in context.get("given", ())
    folder = (Path(name).expanduser() if home is None or trusted else home / name).resolve()
    if home is not None and not trusted and not folder.is_relative_to(home.resolve()):
        raise ValueError(f"{name} lies outside this file's folder. To use it, name it yourself with --set")
    if folder.is_dir():
        return str(folder)
    if not HUB_NAME.fullmatch(name):
        raise ValueError(f"{name} is neither a folder nor the name of a model on Hugging Face")
    return name


WeightsName = Annotated[str, StringConstraints(min_length=1, max_length=1000), AfterValidator(_permitted)]
"""The type of a setting that names weights: a Hugging Face repository, or a folder (made absolute)."""


def fetch_weights(name: str, *, files: Sequence[str]) -> Path:
    """The folder that holds these files of a `WeightsName`. Once they are cached, no connection is opened."""
    if Path(name).is_absolute():
        return Path(name)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = [try_to_load_from_cache(name, file) for file in files]
    if not all(isinstance(path, str) for path in paths):
        log.warning("Downloading %s from huggingface.co. This happens once.", name)
        try:
            paths = [hf_hub_download(name, file) for file in files]
        except Exception as error:  # the hub raises its HTTP client's errors as well as its own
            raise CuefuseError(
                f"{name}: could not be downloaded ({type(error).__name__}). Check the name, the network and the free "
                "space, or run `cuefuse download` on a connected machine and copy its Hugging Face cache here."
            ) from error
    return Path(str(paths[0])).parents[len(Path(files[0]).parts) - 1]


def converted_weights_folder() -> Path:
    """Where weights converted for another runtime are kept: in the Hugging Face cache, beside their sources."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE) / "cuefuse"
