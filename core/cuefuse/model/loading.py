"""Opens whatever a user named: a preset, a pipeline file or a model file."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias, cast

from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.config.layers import PipelineError, of_extractors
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
    try:
        return Pipeline.load(source, overrides=overrides, registry=registry)
    except CuefuseError as error:
        if isinstance(error, PipelineError) or Path(source).suffix.lower() in ("", ".yaml", ".yml"):
            raise
        raise CuefuseError(f"{source}: cannot be opened as a model, nor as a pipeline: {error}") from error


def one_of(pipeline: Loadable | None, model: Loadable | None) -> Loadable | None:
    if pipeline is not None and model is not None:
        raise CuefuseError("give a pipeline or a model, not both.")
    return model or pipeline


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
