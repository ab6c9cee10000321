"""Adapts a fitted preset or model to a show, from a few labelled recordings."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.config.layers import of_extractors
from cuefuse.extraction.batch.workers import Workers
from cuefuse.model.choosing import chosen_for_most
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.loading import Loadable, load, load_pipeline
from cuefuse.model.model import Model, TableModel
from cuefuse.model.training import fit_examples
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN

log = logging.getLogger(__name__)

BOUNDARIES_FOR_FUSION = 200
"""With fewer labelled boundaries, fusion fitted anew is worse than the fusion that the model has."""


def adapt(
    start: Loadable,
    data: Data,
    *,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Model:
    """Train on `data`, starting from what a preset, a model file or a model has learned.

    Learners, networks and the decoder go on from their fitted state. The rest of the fusion is kept, unless there is
    enough to fit it anew.
    """
    # Which preset suits the recordings depends on how they are read, but not on the other settings.
    loaded = load(start, overrides=of_extractors(overrides), registry=registry)
    if isinstance(loaded, TableModel):
        raise CuefuseError(f"{loaded.name}: a model of tables cannot be adapted. Train its pipeline on all the rows.")
    labels = labelled(load_pipeline(loaded), data)
    model = loaded if isinstance(loaded, Model) else chosen_for_most(loaded, labels, workers).model
    pipeline = load_pipeline(model).changed(overrides or {})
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
    decoder = model.state.get("decoder") if type(old.decoder) is type(new.decoder) else None
    start = model.state | {"learners": learners, "decoder": decoder}
    has_network = bool(model.layout and model.layout.fusion.reads_sequences)
    if has_network and pipeline.fused_tracks() != model.pipeline.fused_tracks():
        log.warning("The network of %s read other tracks, so it is trained anew.", model.name)
        has_network = False
    elif not (has_network or learners):
        log.warning("%s has no fitted learners to go on from, so this is much like training it anew.", model.name)
    is_few = sum(len(example.labels.boundaries()) for example in examples) < BOUNDARIES_FOR_FUSION
    keep_fusion = bool(is_few and (learners or has_network) and old.fusion == new.fusion and not new.detects)
    if not (keep_fusion or has_network):
        start |= {"series": {}, "fusion": {}}
    state, facts = fit_examples(pipeline, examples, start=start, keep_fusion=keep_fusion)
    if keep_fusion and any(segment.label == UNKNOWN for example in examples for segment in example.labels):
        # Where only some stories are checked, that does not say that the show has no commercials.
        state["learners"] |= {alias: known for alias, known in learners.items() if not state["learners"][alias]}
    return Model(pipeline, state, facts)
