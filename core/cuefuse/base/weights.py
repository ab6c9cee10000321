"""Pretrained weights: the only thing that cuefuse fetches, once, and it says so."""

import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, PlainSerializer, SerializationInfo, StringConstraints, ValidationInfo

from cuefuse.base.errors import CuefuseError

log = logging.getLogger(__name__)

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
PINNED = {
    "facebook/dinov2-small": "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "dslim/bert-base-NER-uncased": "301540b48433e31000058882c971ddd7bc726547",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "onnx-community/pyannote-segmentation-3.0": "733a93b6473d019a773298e08cefa686894b1854",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""The commit of each default model. It is what is fetched, and what the model's cached tracks are keyed on."""


def _permitted(name: str, info: ValidationInfo) -> str:
    """A pipeline or model file may come from a stranger, so it may only name folders beside itself."""
    context = info.context or {}
    home: Path | None = context.get("folder")
    trusted = home is None or name in context.get("given", ())
    folder = (Path(name).expanduser() if home is None or trusted else home / name).resolve()
    if home is not None and not trusted and not folder.is_relative_to(home.resolve()):
        raise ValueError(f"{name} lies outside this file's folder. To use it, name it yourself with --set")
    if home is not None and not trusted and (link := _link_out_of(folder, home.resolve())):
        raise ValueError(f"{link} links outside its folder. To use {name}, name it yourself with --set")
    if name.endswith(".onnx") and (folder.is_file() or "/" not in name):
        if not folder.is_file():
            raise ValueError(f"{name}: no such file")
        return str(folder)
    if folder.is_dir():
        return str(folder)
    if not HUB_NAME.fullmatch(name):
        raise ValueError(f"{name} is neither a folder nor the name of a model on Hugging Face")
    return name


def _link_out_of(folder: Path, home: Path) -> Path | None:
    # A snapshot in a Hugging Face cache holds only links, to the blobs of its repository.
    is_snapshot = folder.parent.name == "snapshots" and folder.parents[1].is_relative_to(home)
    whole = folder.parents[1] if is_snapshot else folder
    return next((path for path in whole.rglob("*") if not Path(os.path.realpath(path)).is_relative_to(whole)), None)


def _written(name: str, info: SerializationInfo) -> Any:
    """For a cache key, the context has a function that says which weights a name stands for."""
    return (info.context or {}).get("weights", str)(name)


WeightsName = Annotated[
    str, StringConstraints(min_length=1, max_length=1000), AfterValidator(_permitted), PlainSerializer(_written)
]
"""The type of a setting that names weights: a Hugging Face repository, or a folder or .onnx file (made absolute)."""


def fetch_weights(name: str, *, files: Sequence[str], optional: Sequence[str] = ()) -> Path:
    """The folder that holds these files of a `WeightsName`, and those of the `optional` ones that it has.

    Once they are cached, no connection is opened.
    """
    if Path(name).is_absolute():
        return Path(name)
    from huggingface_hub.constants import HF_HUB_CACHE

    revision = PINNED.get(name)
    # The cache's layout is documented, and the hub's client takes a fifth of a second to import.
    snapshot = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision or "")
    if revision and all((snapshot / file).is_file() for file in (*files, *optional)):
        return snapshot
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    paths = [try_to_load_from_cache(name, file, revision=revision) for file in files]
    # The cache also remembers which files a repository lacks.
    unknown = [file for file in optional if try_to_load_from_cache(name, file, revision=revision) is None]
    if unknown or not all(isinstance(path, str) for path in paths):
        log.warning("Downloading %s from huggingface.co. This happens once.", name)
        try:
            paths = [hf_hub_download(name, file, revision=revision) for file in files]
            for file in unknown:
                with suppress(RemoteEntryNotFoundError):
                    hf_hub_download(name, file, revision=revision)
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
