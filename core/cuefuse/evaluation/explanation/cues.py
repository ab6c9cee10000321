"""Finds the cues behind a model's answers: behind its fusion's scores, and behind the labels of its segments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.config.wiring import learners_behind
from cuefuse.evaluation.explanation.ablation import Ablation, CueEffect, Places
from cuefuse.evaluation.explanation.wording import pattern_text
from cuefuse.features.table import Layout
from cuefuse.model.label_scores import states_by_label
from cuefuse.model.learning import derive
from cuefuse.model.model import Analysis, Model
from cuefuse.timeline.intervals import nearest
from cuefuse.timeline.segments import Segment
from cuefuse.timeline.tracks import Series
from cuefuse.timeline.trackset import Tracks


@runtime_checkable
class _Fusing(Protocol):
    """A learner that runs a fusion of its own, and adds the series `plus` to its log-odds."""

    plus: str | None

    def fitted(self, state: State) -> tuple[Layout, Mapping[str, State]]: ...


def score_cues(model: Model, analysis: Analysis, label: str, rows: Array) -> Iterator[CueEffect]:
    """At these rows of the table. Where a learner has summed some series up already, those series are the cues."""
    layout, tracks, declared = model.layout, analysis.tracks, model.pipeline.track_index
    assert layout is not None
    places = Places(list(rows[:, None]))
    state = states_by_label(model.state["fusion"])[label]
    ablation = Ablation(layout, state, analysis.table.values, places, label, declared)
    fused = model.pipeline.fused_tracks()
    summaries = [name for name in _log_odds_of(label, model, tracks) if name in fused]
    yield from ablation.cues(passing_over=summaries)
    learners, _ = learners_behind(model.pipeline.spec.learners, summaries)
    for name in dict.fromkeys(need.track for learner in learners.values() for need in learner.wants()):
        if isinstance(series := tracks.get(name), Series) and len(series) and name not in summaries:
            usual = np.where(np.isnan(series.values), np.nan, places.usual(series.values))
            table = layout.table(_derived_again(model, tracks.plus({name: replace(series, values=usual)}), {name}))
            if np.array_equal(table.starts, analysis.table.starts):
                yield _as_a_whole(model, name, label, ablation.effects(table.values))


def label_cues(model: Model, analysis: Analysis, label: str, segments: Sequence[Segment]) -> Iterator[CueEffect]:
    """Over these segments, from each fusion behind the log-odds that the decoder reads for their label."""
    spec, tracks = model.pipeline.spec, analysis.tracks
    speaking = _log_odds_of(label, model, tracks)
    read = [need.track for need in (spec.decoder.wants() if spec.decoder else ()) if need.track in speaking][:1]
    whole = read
    for alias, learner in learners_behind(spec.learners, read)[0].items():
        if isinstance(learner, _Fusing) and learner.provides()[0].track in speaking:
            layout, states = learner.fitted(model.state.get("learners", {}).get(alias) or {})
            table = layout.table(tracks)
            places = _places_of(segments, table.starts)
            yield from Ablation(layout, states[label], table.values, places, label, model.pipeline.track_index).cues()
            whole = [name for name in (*whole, learner.plus or "") if name in speaking and name not in read]
    for name in whole:
        series = tracks.required(name, Series)
        places, odds = _places_of(segments, series.starts), series.column(label)[:, None]
        yield _as_a_whole(model, name, label, (places.means(odds[places.rows]) - places.usual(odds))[:, 0])


def _as_a_whole(model: Model, track: str, label: str, effects: Floats) -> CueEffect:
    gives = model.pipeline.track_index.require(track)
    return CueEffect(
        track, gives.modality, effects, [pattern_text(gives, label, supports=each > 0) for each in effects]
    )


def _places_of(segments: Sequence[Segment], times: Floats) -> Places:
    """The rows in each segment, or the nearest row for one that holds none."""
    inside = [np.arange(*np.searchsorted(times, [segment.start, segment.end])) for segment in segments]
    closest = nearest(times, np.array([segment.start for segment in segments]))
    return Places([rows if len(rows) else row for rows, row in zip(inside, closest[:, None], strict=True)])


def _log_odds_of(label: str, model: Model, tracks: Tracks) -> list[str]:
    """The learners' series that have a column for this label."""
    names = (gives.track for learner in model.pipeline.spec.learners.values() for gives in learner.provides())
    return [name for name in names if isinstance(own := tracks.get(name), Series) and len(own) and label in own.columns]


def _derived_again(model: Model, tracks: Tracks, changed: set[str]) -> Tracks:
    for alias, learner in model.pipeline.spec.learners.items():
        if any(need.track in changed for need in learner.wants()):
            derived = derive(learner, model.state.get("learners", {}).get(alias), tracks)
            tracks, changed = tracks.plus(derived), changed | derived.keys()
    return tracks
