"""Adapts a fitted preset or model to a show, from a few labelled recordings."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cuefuse.base import progress
from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.extraction.batch.workers import Workers
from cuefuse.model.examples import examples_of, labelled
from cuefuse.model.learning import fit_learner, fit_state
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Data, Pipeline
from cuefuse.model.training import fit_examples
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import Example

log = logging.getLogger(__name__)

BOUNDARIES_FOR_FUSION = 200
"""With fewer labelled boundaries, fusion fitted anew is worse than the fusion that the model has."""


def adapt(
    start: str | os.PathLike[str] | Model,
    data: Data,
    *,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Model:
    """Train on `data`, starting from what a preset, a model file or a model has learned.

    Learners and the decoder go on from their fitted state. Fusion is kept, unless there is enough to fit it anew.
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
    start = model.state | {"learners": learners, "decoder": decoder}
    is_few = sum(len(example.labels.boundaries()) for example in examples) < BOUNDARIES_FOR_FUSION
    if is_few and learners and old.fusion == new.fusion and not new.detects:
        hours = round(sum(example.tracks.duration for example in examples) / 3600, 2)
        facts = model.trained_on | {"recordings": len(examples), "hours": hours}
        return _fit_around_fusion(pipeline, examples, start, facts)
    return fit_examples(pipeline, examples, start=start)


def _fit_around_fusion(pipeline: Pipeline, examples: Sequence[Example], start: State, facts: State) -> Model:
    """Fits the learners and the decoder, and keeps the rest."""
    spec, learners = pipeline.spec, {}
    for alias, learner in progress.counted(spec.learners.items(), "learners", len(spec.learners)):
        learners[alias], examples = fit_learner(learner, examples, folds=spec.folds, start=start["learners"].get(alias))
    model = Model(pipeline, start | {"learners": learners}, trained_on=facts)
    if spec.decoder:
        scored = [replace(example, scores=model.score(example.tracks)[1]) for example in examples]
        model.state["decoder"] = fit_state(spec.decoder, scored, start["decoder"])
    return model
