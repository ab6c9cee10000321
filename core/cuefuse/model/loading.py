"""Opens whatever a user named: a preset, a pipeline file or a model file."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias, cast

from cuefuse.config.config import Config
from cuefuse.config.layers import of_extractors
from cuefuse.model.model import Model
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.registry import Registry

Loadable: TypeAlias = str | os.PathLike[str] | Config | Model


def load(
    source: Loadable, *, overrides: Mapping[str, Any] | None = None, registry: Registry | None = None
) -> Pipeline | Model:
    """A model file if there is one of that name, else a preset, else a pipeline file."""
    if isinstance(source, Model):
        return source.under(source.pipeline.changed(overrides)) if overrides else source
    if isinstance(source, Config):
        return Pipeline.of(source).changed(overrides or {})
    if _is_model(source):
        return Model.load(source, overrides=overrides, registry=registry)
    return Pipeline.load(source, overrides=overrides, registry=registry)


def load_as_model(
    source: Loadable, *, overrides: Mapping[str, Any] | None = None, registry: Registry | None = None
) -> Pipeline | Model:
    """As `load`, for what was given as a model: a file that is not named like a pipeline is refused as a model."""
    if isinstance(source, Config | Model) or Path(source).suffix.lower() in ("", ".yaml", ".yml"):
        return load(source, overrides=overrides, registry=registry)
    return Model.load(source, overrides=overrides, registry=registry)


def load_pipeline(
    source: Loadable, *, overrides: Mapping[str, Any] | None = None, registry: Registry | None = None
) -> Pipeline:
    """As `load`, but a model stands for the pipeline that it was trained with, of which anything may be changed."""
    if not _is_model(source):
        return cast(Pipeline, load(source, overrides=overrides, registry=registry))
    model = cast(Model, load(source, overrides=of_extractors(overrides), registry=registry))
    return Pipeline.of(model.pipeline).changed(overrides or {})


def _is_model(source: Loadable) -> bool:
    if isinstance(source, Config | Model):
        return isinstance(source, Model)
    return Path(source).suffix == SUFFIX or (os.path.isfile(source) and zipfile.is_zipfile(source))  # noqa: PTH113
