"""Adapts a fitted preset or model to a show, from a few labelled recordings."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cuefuse.base import progress
from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.extraction.batch.workers import Workers
from cuefuse.model.choosing import chosen_for_most
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.learning import fit_learner, fit_state
from cuefuse.model.loading import load, load_pipeline
from cuefuse.model.model import Model, TableModel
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
    overrides = overrides or {}
    # Which preset suits the recordings depends on how they are read, but not on the other settings.
    reading = {path: value for path, value in overrides.items() if path.startswith("extractors")}
    loaded = load(start, overrides=reading, registry=registry)
    if isinstance(loaded, TableModel):
        raise CuefuseError(f"{loaded.name}: a model of tables cannot be adapted. Train its pipeline on all the rows.")
    labels = labelled(load_pipeline(loaded), data)
    model = loaded if isinstance(loaded, Model) else chosen_for_most(loaded, labels, workers).model
    pipeline = load_pipeline(model).changed(overrides)
    examples = examples_of(pipeline, labels, workers)
    return adapt_to_examples(model, examples, pipeline=pipeline)


def adapt_to_examples(model: Model, examples: Sequence[Example], *, pipeline: Config | None = None) -> Model:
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
    return Model(pipeline, *fit_examples(pipeline, examples, start=start))


def _fit_around_fusion(pipeline: Config, examples: Sequence[Example], start: State, facts: State) -> Model:
    """Fits the learners and the decoder, and keeps the rest."""
    spec, learners = pipeline.spec, {}
    for alias, learner in progress.counted(spec.learners.items(), "learners", len(spec.learners)):
        learners[alias], examples = fit_learner(learner, examples, folds=spec.folds, start=start["learners"].get(alias))
    model = Model(pipeline, start | {"learners": learners}, trained_on=facts)
    if spec.decoder:
        scored = [replace(example, scores=model.score(example.tracks)[1]) for example in examples]
        model.state["decoder"] = fit_state(spec.decoder, scored, start["decoder"])
    return model
