"""Finds what each cue adds to a model's scores and labels, by setting it to its usual values and scoring again."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.config.wiring import learners_behind
from cuefuse.evaluation.explanation.wording import contrast_text, pattern_text, predicate_text
from cuefuse.features.predicates import Declared, Measurement
from cuefuse.features.table import Layout
from cuefuse.fusion.matrices import spread_rows
from cuefuse.model.learning import derive
from cuefuse.model.model import Analysis, Model
from cuefuse.model.training import states_by_label
from cuefuse.timeline.intervals import nearest
from cuefuse.timeline.segments import Segment
from cuefuse.timeline.tracks import Series
from cuefuse.timeline.trackset import Tracks

STANDS_OUT = 1.0
"""Standard deviations from the usual. A network reads other rows too, so a smaller contrast may be no cause."""


@dataclass(frozen=True)
class CueEffect:
    """For each place in question, the log-odds that the cue adds there, and what it showed, in words."""

    track: str
    modality: str
    effects: Floats
    texts: list[str]


@dataclass(frozen=True)
class Places:
    """The places in question. Each is one row of a table or, for a stretch of time, several."""

    groups: Sequence[Array]

    @cached_property
    def rows(self) -> Array:
        return np.concatenate(self.groups)

    def means(self, values: Floats) -> Floats:
        """`values` has an entry for each of `rows`. A place with none that is known gets NaN."""
        firsts = np.cumsum([0, *map(len, self.groups)])[:-1]
        counts = np.add.reduceat(np.isfinite(values).astype(int), firsts)
        return np.where(counts, np.add.reduceat(np.nan_to_num(values), firsts) / np.maximum(counts, 1), np.nan)

    def usual(self, values: Floats) -> Floats:
        """Each column's median, or NaN where it has no value. Stretches are held against the rest of the recording."""
        is_apart = any(len(group) > 1 for group in self.groups) and len(self.rows) < len(values)
        rows = spread_rows(np.delete(values, self.rows, axis=0) if is_apart else values)
        known = ~np.isnan(rows).all(axis=0)
        return np.where(known, np.nanmedian(np.where(known, rows, 0), axis=0), np.nan)


@dataclass(frozen=True)
class Ablation:
    """One fitted fusion, which answers for one `label`, and its table for one recording."""

    layout: Layout
    state: State
    table: Floats
    places: Places
    label: str
    declared: Declared

    def cues(self, *, passing_over: Container[str] = ()) -> Iterator[CueEffect]:
        """A predicate is a cue, as is a column with a stated weight.

        The other measurements of a track, or of tracks with one noun, are one cue, since they stand in for each other.
        """
        cues: dict[str | int, list[int]] = {}
        for index, column in enumerate(self.layout.measured):
            if column.weight is not None or not isinstance(column, Measurement) or column.is_predicate:
                cues[index] = [index]
            elif column.track not in passing_over:
                cues.setdefault(self.declared.require(column.track).noun or column.track, []).append(index)
        for indices in cues.values():
            own = self.table[:, indices]
            values, usual = self.places.means(own[self.places.rows]), self.places.usual(own)
            if np.isnan(values).all():
                continue
            changed = self.table.copy()
            changed[:, indices] = np.where(np.isnan(own) | np.isnan(usual), own, usual)
            effects = self.effects(changed)
            track = self.layout.measured[indices[0]].tracks()[0]
            modality = self.declared.require(track).modality
            yield CueEffect(track, modality, effects, self._texts(indices, values, usual, effects))

    def effects(self, changed: Floats) -> Floats:
        """What each place would lose if the table were this one."""
        return self.places.means(self._whole - self._log_odds(changed))

    @cached_property
    def _whole(self) -> Floats:
        return self._log_odds(self.table)

    def _log_odds(self, table: Floats) -> Floats:
        fusion, rows = self.layout.fusion, self.places.rows
        if fusion.reads_sequences:
            return fusion.log_odds(self.state, table)[rows]
        return fusion.log_odds(self.state, table[rows])

    def _texts(self, indices: list[int], values: Floats, usual: Floats, effects: Floats) -> list[str]:
        """For each place, the column that is most unusual there."""
        first = self.layout.measured[indices[0]]
        if not isinstance(first, Measurement) or first.is_predicate:
            texts = [predicate_text(first, self.declared, holds=holds) for holds in (False, True)]
            return [texts[int(value > usual[0] or value == 1)] for value in values[:, 0]]
        spread = np.ma.masked_invalid(spread_rows(self.table[:, indices])).std(axis=0).filled(1) + 1e-6
        oddness = np.nan_to_num(np.abs(values - usual) / spread)
        enough = STANDS_OUT if self.layout.fusion.reads_sequences else 0
        texts = []
        for row, effect, oddest, odd in zip(values, effects, oddness.argmax(axis=1), oddness.max(axis=1), strict=True):
            column = self.layout.measured[indices[oddest]]
            assert isinstance(column, Measurement)
            if odd > enough and not (column.column or "").isdigit():  # a numbered column means nothing alone
                texts.append(contrast_text(column, self.declared, value=row[oddest], usual=usual[oddest]))
            else:
                texts.append(pattern_text(self.declared.require(column.track), self.label, supports=effect > 0))
        return texts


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
