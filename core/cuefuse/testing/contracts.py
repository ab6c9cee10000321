"""The contract of each kind of plugin, as checks that can be run."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import cast

import numpy as np
from pydantic import ValidationError

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.base.errors import PluginError
from cuefuse.config.wiring import unmet_wants
from cuefuse.demo import BULLETIN
from cuefuse.extraction.engine import Extraction
from cuefuse.extraction.labels import labels_of
from cuefuse.extraction.providers import Providers
from cuefuse.features.references import TrackIndex
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.learning import derive
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.entry import Entry
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.formats import Reader, Writer
from cuefuse.plugin.learner import Controls, Decoder, Learner, Titler, Trainable
from cuefuse.plugin.registry import Registry
from cuefuse.testing import tabular
from cuefuse.testing.expecting import expect, stored
from cuefuse.testing.formats import check_reader, check_writer
from cuefuse.testing.recordings import run_with
from cuefuse.timeline.scores import Example, Scores
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track
from cuefuse.timeline.trackset import Tracks
from cuefuse.toolkit.targets import boundary_targets, span_targets

OVERRUN = 2.0
"""How far, in seconds, a row may reach past the end of the recording: captions and last frames linger."""
ANOTHER_RECORDING = "To check it, name a recording that has what it wants: check_plugin(plugin, recording)"


def check_plugin(
    plugin: Plugin, recording: str | os.PathLike[str] | Recording = BULLETIN, *, registry: Registry | None = None
) -> None:
    """Raise AssertionError, saying what is wrong, unless the plugin keeps its kind's contract.

    Extractors, learners, decoders and titlers are run on `recording`, which must have what they want, and for all but
    extractors its labels too. For a reader, `recording` may be a file in its format.
    """
    plugin = getattr(plugin, "plugin", plugin)
    registry = (registry or Registry.installed()).including([type(plugin)])
    expect(Entry.of(type(plugin)).summary, "give the class a docstring, whose first line says what it does")
    context = {"registry": registry}
    again = type(plugin).model_validate(plugin.model_dump(mode="json", context=context), context=context)
    expect(again == plugin, "its settings must be the same once written to JSON and read back")
    for name, field in type(plugin).model_fields.items():
        expect(field.description, f"describe the setting {name!r}, with Field(description=...)")
    try:
        _check_kind(plugin, recording, registry)
    except PluginError as error:
        raise AssertionError(f"The plugin breaks its contract: {error}") from error


def _check_kind(plugin: Plugin, recording: str | os.PathLike[str] | Recording, registry: Registry) -> None:
    if isinstance(plugin, Extractor):
        _check_extractor(plugin, Recording.from_path(recording, registry=registry), registry)
    elif isinstance(plugin, Trainable):
        CHECKS[plugin.kind](plugin, _example(plugin, Recording.from_path(recording, registry=registry), registry))
    elif isinstance(plugin, Reader):
        check_reader(plugin, None if recording is BULLETIN or isinstance(recording, Recording) else Path(recording))
    elif isinstance(plugin, Writer):
        check_writer(plugin, registry)
    else:
        CHECKS[plugin.kind](plugin)


def _check_inside(name: str, track: Track, duration: float) -> None:
    inside = not len(track) or (track.starts[0] >= 0 and track.stops.max() <= duration + OVERRUN)
    expect(inside, f"the track {name!r} must lie inside the recording, in seconds")


def _check_extractor(extractor: Extractor, recording: Recording, registry: Registry) -> None:
    providers = Providers(registry)
    expect(extractor.provides(), "provides() must name a track")
    for problem in unmet_wants(extractor, TrackIndex(providers)):
        expect(False, problem)
    first, second = (run_with(extractor, extractor.wants(), recording, registry) for _ in range(2))
    expect(first, f"it gave no track for {recording.path.name}. {ANOTHER_RECORDING}")
    expect(first == second, "the same recording must give the same tracks, since they are cached")
    required = [want for want in extractor.wants() if not want.optional]
    bare = run_with(extractor, required, recording, registry) if len(required) < len(extractor.wants()) else {}
    for name, track in [*first.items(), *bare.items()]:
        _check_inside(name, track, Extraction(providers).source(recording).info.duration)


def _example(plugin: Trainable, recording: Recording, registry: Registry) -> Example:
    extraction = Extraction(Providers(registry))
    labels = labels_of(extraction.source(recording), registry=registry, may_overlap=True)
    assert labels, f"{recording.path} needs labels beside it"
    tracks = extraction.run(recording, [need.track for need in plugin.wants()])
    for need in plugin.wants():
        learner = None if need.track in tracks else _learner_of(need.track, registry)
        if learner and learner.name != plugin.name:
            earlier = _example(learner, recording, registry)
            tracks = tracks.plus(derive(learner, learner.fit([earlier]), earlier.tracks))
    lacking = [need.track for need in plugin.wants() if not need.optional and need.track not in tracks]
    expect(isinstance(plugin, Decoder) or not lacking, f"{recording.path.name} has no {lacking}. {ANOTHER_RECORDING}")
    return Example(recording.id, recording.group, tracks, labels)


def _learner_of(track: str, registry: Registry) -> Learner | None:
    """The learner that gives this track with its default settings."""
    for entry in registry.of_kind("learner"):
        with suppress(ValidationError):
            learner = cast(Learner, entry.load()())
            if any(gives.track == track for gives in learner.provides()):
                return learner
    return None


def _with_and_without_options(plugin: Trainable, tracks: Tracks) -> list[Tracks]:
    required = {need.track: tracks[need.track] for need in plugin.wants() if not need.optional}
    return [tracks, Tracks(required, duration=tracks.duration)]


def _states(plugin: Trainable, example: Example) -> list[State]:
    """The fitted state, and the empty one if the plugin says that it works untrained."""
    return [_fitted(plugin, example), *([{}] if plugin.works_untrained else [])]


def _fitted(plugin: Trainable, example: Example) -> State:
    state = stored(plugin.fit([example]))
    same = bundle.pack(state) == bundle.pack(stored(plugin.fit([example])))
    expect(same, "the same examples must give the same state: seed whatever is random")
    return state


def _check_learner(learner: Learner, example: Example) -> None:
    expect(learner.provides(), "provides() must name a track")
    states = _states(learner, example)
    expect(derive(learner, states[0], example.tracks), f"it gave no track for {example.id}. {ANOTHER_RECORDING}")
    for state, tracks in product(states, _with_and_without_options(learner, example.tracks)):
        for name, track in derive(learner, state, tracks).items():
            _check_inside(name, track, tracks.duration)


def _check_decoder(decoder: Decoder, example: Example) -> None:
    duration = example.tracks.duration
    starts = np.arange(1.0, duration - 1)
    if decoder.detects:
        label = example.labels[0].label
        targets = span_targets(starts, starts + 1, example.labels, label)
        scores = Scores(starts, starts + 1, np.where(targets == 1, 4.0, -4.0)[:, None], (label,))
    else:
        targets = boundary_targets(starts, example.labels, tolerance=1)
        scores = Scores(starts, starts, np.where(targets == 1, 4.0, -4.0)[:, None])
    states = _states(decoder, replace(example, scores=scores))
    unknown = replace(scores, log_odds=np.full_like(scores.log_odds, np.nan))
    none = Scores(starts[:0], starts[:0], scores.log_odds[:0], scores.labels)
    for state, given, tracks in product(
        states, (scores, unknown, none), (example.tracks, Tracks({}, duration=duration))
    ):
        segments = decoder.decode(state, given, tracks, Controls())
        expect(isinstance(segments, Segments), "decode must give Segments")
        expect(all(0 <= s.start < s.end <= duration for s in segments), "segments must lie inside the recording")
        expect(decoder.detects or segments.cover(duration), "segments must be gapless, even with no evidence")
    if decoder.detects and not decoder.wants():
        expect(len(decoder.decode(states[0], scores, example.tracks, Controls())), "it must find what the scores show")


def _check_titler(titler: Titler, example: Example) -> None:
    for state, tracks in product(_states(titler, example), _with_and_without_options(titler, example.tracks)):
        for texts in (titler.titles(state, example.labels, tracks), titler.summaries(state, example.labels, tracks)):
            one_each = len(texts) == len(example.labels) and all(isinstance(text, str) for text in texts)
            expect(one_each, "it must give a string for each segment")


CHECKS: dict[str, Callable[..., None]] = {
    "learner": _check_learner,
    "decoder": _check_decoder,
    "titler": _check_titler,
    "binarizer": tabular.check_binarizer,
    "transform": tabular.check_transform,
    "classifier": tabular.check_classifier,
    "combiner": tabular.check_combiner,
    "distance": tabular.check_distance,
}
