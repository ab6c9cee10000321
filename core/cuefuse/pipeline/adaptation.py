"""Adapts a fitted preset or model to a show, from a few labelled recordings."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cuefuse.batch.workers import Workers
from cuefuse.errors import CuefuseError, suggestion
from cuefuse.pipeline.examples import examples_of, labelled
from cuefuse.pipeline.model import Model
from cuefuse.pipeline.pipeline import Data, Pipeline
from cuefuse.pipeline.training import fit_examples
from cuefuse.registry.registry import Registry
from cuefuse.timeline.scores import Example

log = logging.getLogger(__name__)


def adapt(
    start: str | os.PathLike[str] | Model,
    data: Data,
    *,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Model:
    """Train on `data`, starting from what a preset, a model file or a model has learned.

    Learners and the decoder go on from their fitted state. Fusion is fitted anew, on their out-of-fold output.
    """
    registry, workers = registry or Registry.installed(), workers or Workers()
    if isinstance(start, str) and start in registry.presets:
        preset = Pipeline.load(start, registry=registry)
        # Which preset suits the recordings depends on how they are read, but not on the other settings.
        reading = {path: value for path, value in (overrides or {}).items() if path.startswith("extractors")}
        model = preset.variant(preset.changed(reading).for_data(data, workers=workers).preset).model
    elif isinstance(start, Model):
        model = start
    elif Path(start).exists():
        model = Model.load(start, registry=registry)
    else:
        raise CuefuseError(f"{start}: no such model file or preset. {suggestion(str(start), registry.presets)}")
    if model.pipeline.spec.table:
        raise CuefuseError(f"{start}: a model of tables cannot be adapted. Train its pipeline on all the rows.")
    pipeline = model.pipeline.changed(overrides or {})
    examples = examples_of(pipeline, labelled(pipeline, pipeline.recordings(data)), workers)
    return adapt_to_examples(model, examples, pipeline=pipeline)


def adapt_to_examples(model: Model, examples: Sequence[Example], *, pipeline: Pipeline | None = None) -> Model:
    """`pipeline` may differ from the model's. A plugin that it replaces starts from nothing."""
    pipeline = pipeline or model.pipeline
    old, new = model.pipeline.spec, pipeline.spec
    learners = {
        alias: state
        for alias, state in model.state.get("learners", {}).items()
        if state and type(old.learners.get(alias)) is type(new.learners.get(alias))
    }
    if not learners:
        log.warning("%s has no fitted learners to go on from, so this is much like training it anew.", model.name)
    decoder = model.state.get("decoder") if type(old.decoder) is type(new.decoder) else None
    return fit_examples(pipeline, examples, start=model.state | {"learners": learners, "decoder": decoder})
