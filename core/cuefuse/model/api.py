"""One call for each of the main jobs. The commands are thin layers over these."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from cuefuse.config.layers import with_vocabulary
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.language_model import LanguageModel
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.describing import described_labels
from cuefuse.model.examples import Data
from cuefuse.model.loading import Loadable, load_pipeline
from cuefuse.model.model import Model
from cuefuse.model.segmenter import Segmenter
from cuefuse.model.track_finder import TrackFinder
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track

Input: TypeAlias = str | os.PathLike[str] | Recording


def segment(
    recording: Input,
    *,
    pipeline: Loadable | None = None,
    model: Loadable | None = None,
    fast: bool = False,
    count: int | None = None,
    shortest: float | None = None,
    detail: float = 0.0,
    vocabulary: Iterable[str] = (),
    llm: LanguageModel | None = None,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Segments:
    """Split a media file or a transcript into titled segments.

    With neither `pipeline` nor `model`, a preset is picked from the recording. `count` asks for about so many
    segments, `shortest` is in seconds, and `detail` above 0 is finer. `vocabulary` has the names that Whisper should
    expect. `overrides` are settings by dotted path.
    With `llm`, the words are sent to that language model, whose proposals are one more cue.
    """
    overrides = with_vocabulary(overrides, vocabulary)
    segmenter = Segmenter(pipeline=pipeline, model=model, fast=fast, overrides=overrides, registry=registry)
    recording = Recording.from_path(recording, registry=segmenter.pipeline.registry)
    return segmenter.segment(
        replace(recording, llm=llm or recording.llm), controls=Controls(count=count, shortest=shortest, detail=detail)
    )


def describe(
    segments: Segments,
    recording: Input,
    *,
    pipeline: Loadable | None = None,
    model: Loadable | None = None,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Segments:
    """Labels or corrected segments, with `stories` that are records of this recording, as those of `segment` are."""
    segmenter = Segmenter(pipeline=pipeline, model=model, overrides=overrides, registry=registry)
    registry = segmenter.pipeline.registry
    recording = Recording.from_path(recording, registry=registry)
    return described_labels(segments, recording, partial(segmenter.model_for, recording), registry)


def extract(
    recording: Input,
    track: str | Extractor,
    *,
    pipeline: Loadable | None = None,
    model: Loadable | None = None,
    vocabulary: Iterable[str] = (),
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Track:
    """Any track of a recording: an extractor's, or a learner's in a model or preset.

    An extractor in the place of the name is run itself, and its first track is returned.
    """
    overrides = with_vocabulary(overrides, vocabulary)
    return TrackFinder(track, pipeline=pipeline, model=model, overrides=overrides, registry=registry).extract(recording)


def train(
    data: Data,
    *,
    pipeline: Loadable,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Model:
    """Fit a preset or a pipeline on labelled recordings, or on tables."""
    return load_pipeline(pipeline, overrides=overrides, registry=registry).fit(data, workers=workers)
