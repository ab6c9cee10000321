"""Finds the reasons for a score by setting each cue in turn to its usual values, and scoring again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.features.table import Layout
from cuefuse.fusion.components import WIDE
from cuefuse.fusion.shares import spread_rows
from cuefuse.model.learning import derive
from cuefuse.model.model import Analysis, Model
from cuefuse.timeline.intervals import nearest
from cuefuse.timeline.tracks import Series
from cuefuse.timeline.trackset import Tracks

MOST_REASONS = 6
NEGLIGIBLE = 0.02
"""Log-odds too small to mention."""


@dataclass(frozen=True)
class Reason:
    """`log_odds` is what the answer would lose if this cue were as it usually is in the recording."""

    text: str
    modality: str
    log_odds: float


@dataclass(frozen=True)
class _Ablation:
    """The table with one cue made usual, and for each row in question what was unusual about it."""

    modality: str
    X: Floats
    texts: list[str]


def reasons_at(model: Model, analysis: Analysis, label: str, rows: Array) -> list[list[Reason]]:
    """For each of these rows of the table, the strongest reason first."""
    layout, state = model.layout, model.state["fusion"][label]
    assert layout is not None
    whole = _log_odds(layout, state, analysis.table.values, rows)
    reasons: list[list[Reason]] = [[] for _ in rows]
    for cues in (_fused_cues(model, layout, analysis, rows), _learners_cues(model, layout, analysis, rows)):
        for cue in cues:
            effects = whole - _log_odds(layout, state, cue.X, rows)
            for own, text, effect in zip(reasons, cue.texts, effects, strict=True):
                if abs(effect) >= NEGLIGIBLE:
                    own.append(Reason(text, cue.modality, float(effect)))
    return [sorted(own, key=lambda reason: -abs(reason.log_odds))[:MOST_REASONS] for own in reasons]


def modalities_at(model: Model, analysis: Analysis, label: str, rows: Array) -> list[dict[str, float]]:
    """For each row, what it would lose if all of a modality's columns were usual. One that it lacks is left out."""
    layout, state, table = model.layout, model.state["fusion"][label], analysis.table.values
    assert layout is not None
    whole, usual = _log_odds(layout, state, table, rows), _usual(table)
    found: list[dict[str, float]] = [{} for _ in rows]
    for modality in dict.fromkeys(layout.modalities):
        own = (np.array(layout.modalities) == modality) & ~np.isnan(table)
        effects = whole - _log_odds(layout, state, np.where(own, usual, table), rows)
        for row in np.flatnonzero(own[rows].any(axis=1) & ~np.isnan(effects)):
            found[row][modality] = float(effects[row])
    return found


def _log_odds(layout: Layout, state: State, X: Floats, rows: Array) -> Floats:
    fusion = layout.fusion
    return fusion.log_odds(state, X)[rows] if fusion.reads_sequences else fusion.log_odds(state, X[rows])


def _fused_cues(model: Model, layout: Layout, analysis: Analysis, rows: Array) -> Iterator[_Ablation]:
    """A predicate is a cue, and so are all of a track's measurements together, since they stand in for each other."""
    table, summaries = analysis.table.values, _summaries(model, analysis.tracks)
    predicates = [getattr(measured, "is_predicate", True) for measured in layout.measured]
    cues: dict[str | int, list[int]] = {}
    for column, measured in enumerate(layout.measured):
        if predicates[column] or measured.tracks()[0] not in summaries:
            cues.setdefault(column if predicates[column] else measured.tracks()[0], []).append(column)
    for cue, columns in cues.items():
        values, names = table[rows][:, columns], [layout.columns[column] for column in columns]
        if np.isnan(values).all():
            continue
        usual, texts = _oddest(table[:, columns], values, names)
        if predicates[columns[0]]:
            texts = [names[0] if value == 1 else f"it is not so that {names[0]}" for value in values[:, 0]]
        elif len(model.state.get("series", {}).get(cue, ())) > WIDE:
            texts = [f"the {cue} here and nearby"] * len(rows)
        X = table.copy()
        X[:, columns] = np.where(np.isnan(table[:, columns]), np.nan, usual)
        yield _Ablation(layout.modalities[columns[0]], X, texts)


def _learners_cues(model: Model, layout: Layout, analysis: Analysis, rows: Array) -> Iterator[_Ablation]:
    """The series that reach fusion only through learners."""
    read = dict.fromkeys(need.track for learner in model.pipeline.spec.learners.values() for need in learner.wants())
    passed_over = {*model.pipeline.fused_tracks(), *_summaries(model, analysis.tracks)}
    for name in (name for name in read if name not in passed_over):
        series = analysis.tracks.get(name)
        if not isinstance(series, Series) or not len(series):
            continue
        values = series.values[nearest(series.starts, analysis.table.starts[rows])]
        usual, texts = _oddest(series.values, values, [f"{name} ({column})" for column in series.columns])
        ablated = replace(series, values=np.where(np.isnan(series.values), np.nan, usual))
        table = layout.table(_derived_again(model, analysis.tracks.plus({name: ablated}), changed={name}))
        if np.array_equal(table.starts, analysis.table.starts):
            wide = [f"the {name} here and nearby"] * len(rows)
            yield _Ablation(series.modality, table.values, wide if len(series.columns) > WIDE else texts)


def _summaries(model: Model, tracks: Tracks) -> set[str]:
    """The tracks that learners make from series. Those series are the cues, which these only sum up."""
    return {
        gives.track
        for learner in model.pipeline.spec.learners.values()
        if any(isinstance(tracks.get(need.track), Series) for need in learner.wants())
        for gives in learner.provides()
    }


def _derived_again(model: Model, tracks: Tracks, *, changed: set[str]) -> Tracks:
    for alias, learner in model.pipeline.spec.learners.items():
        if any(need.track in changed for need in learner.wants()):
            derived = derive(learner, model.state.get("learners", {}).get(alias), tracks)
            tracks, changed = tracks.plus(derived), changed | derived.keys()
    return tracks


def _usual(recording: Floats) -> Floats:
    """Each column's median, or NaN where it has no value."""
    rows = spread_rows(recording)
    known = ~np.isnan(rows).all(axis=0)
    return np.where(known, np.nanmedian(np.where(known, rows, 0), axis=0), np.nan)


def _oddest(recording: Floats, values: Floats, names: list[str]) -> tuple[Floats, list[str]]:
    """Each column's usual value in the recording, and for each row of `values` its most unusual column, in words."""
    usual, spread = _usual(recording), np.ma.masked_invalid(spread_rows(recording)).std(axis=0).filled(1) + 1e-6
    oddest = np.nan_to_num(np.abs(values - usual) / spread, nan=-1).argmax(axis=1)
    return usual, [
        _contrast(names[column], row[column], usual[column]) for row, column in zip(values, oddest, strict=True)
    ]


def _contrast(name: str, value: float, usual: float) -> str:
    name, here, elsewhere = name.replace("_", " "), f"{round(value, 2):.4g}", f"{round(usual, 2):.4g}"
    if here == elsewhere or np.isnan(value):
        return f"{name} is unusual nearby"
    return f"{name} is {'high' if value > usual else 'low'}: {here}, usually {elsewhere}"
