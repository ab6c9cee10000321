"""The evidence for and against a model's answer at given times."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cuefuse.arrays import Array, Floats, State
from cuefuse.explanation.shares import spread_rows
from cuefuse.pipeline.model import Analysis, Model
from cuefuse.pipeline.table import Layout
from cuefuse.timeline.scores import BOUNDARY, Scores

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
class Evidence:
    """What was seen at the `candidate` that stands for a `time`, if one was in reach. The strongest reason is first.

    `modalities` holds the log-odds that the answer would lose without each modality, or branch of a late fusion.
    """

    time: float
    candidate: float | None = None
    probability: float | None = None
    modalities: dict[str, float] = field(default_factory=dict)
    reasons: list[Reason] = field(default_factory=list)
    label: str = BOUNDARY


def evidence_at(model: Model, analysis: Analysis, times: Sequence[float], *, reach: float = 2.0) -> list[Evidence]:
    """Each time stands for the best candidate within `reach` seconds, or else the nearest within the tolerance.

    Where spans are judged, it stands for the span that holds it, under that span's likeliest label.
    """
    scores, spec = analysis.scores, model.pipeline.spec
    rows = [_candidate(scores, time, 0 if spec.detects else reach, spec.tolerance) for time in times]
    found = [
        Evidence(time, None if row is None else float(scores.starts[row]))
        for time, row in zip(times, rows, strict=True)
    ]
    scored = {at: row for at, row in enumerate(rows) if row is not None and not np.isnan(scores.log_odds[row]).all()}
    for column, label in enumerate(scores.labels):
        chosen = {at: row for at, row in scored.items() if np.nanargmax(scores.log_odds[row]) == column}
        if not (chosen and model.layout):
            continue
        state, X = model.state["fusion"][label], analysis.table.values[list(chosen.values())]
        shares = model.layout.fusion.shares(state, X)
        reasons = _reasons(model.layout, state, X, spread_rows(analysis.table.values))
        for number, (at, row) in enumerate(chosen.items()):
            probability = float((1 + np.tanh(scores.log_odds[row, column] / 2)) / 2)
            modalities = {name: float(share[number]) for name, share in shares.items() if not np.isnan(share[number])}
            found[at] = Evidence(times[at], found[at].candidate, probability, modalities, reasons[number], label)
    return found


def _candidate(scores: Scores, time: float, reach: float, tolerance: float) -> int | None:
    gaps = np.maximum(scores.starts - time, time - scores.ends)
    if not (gaps <= tolerance).any():
        return None
    near = np.flatnonzero(gaps <= max(reach, gaps.min()))
    return int(near[np.nan_to_num(scores.log_odds[near], nan=-np.inf).max(axis=1).argmax()])


def _reasons(layout: Layout, state: State, X: Floats, recording: Floats) -> list[list[Reason]]:
    """Sets each cue in turn to its usual values, and words it by its most unusual column."""
    known = np.ma.masked_invalid(recording)
    usual = np.ma.median(known, axis=0).filled(np.nan)
    oddness = np.nan_to_num(np.abs(X - usual) / (known.std(axis=0).filled(1) + 1e-9), nan=-1)
    whole = layout.fusion.log_odds(state, X)
    reasons: list[list[Reason]] = [[] for _ in X]
    for cue in _cues(layout):
        rows = np.flatnonzero(oddness[:, cue].max(axis=1) > 0)
        if not len(rows):
            continue
        calmed = X[rows]
        calmed[:, cue] = np.where(np.isnan(calmed[:, cue]), np.nan, usual[cue])
        for row, effect in zip(rows, whole[rows] - layout.fusion.log_odds(state, calmed), strict=True):
            if abs(effect) >= NEGLIGIBLE:
                column = cue[oddness[row, cue].argmax()]
                text = _sentence(layout, column, X[row, column], usual[column])
                reasons[row].append(Reason(text, layout.modalities[column], float(effect)))
    return [sorted(own, key=lambda reason: -abs(reason.log_odds))[:MOST_REASONS] for own in reasons]


def _cues(layout: Layout) -> list[Array]:
    """The columns of each cue. A predicate is one, and so are a track's measurements, which stand in for each other."""
    cues: dict[str | int, list[int]] = {}
    for column, measured in enumerate(layout.measured):
        cues.setdefault(column if _is_predicate(layout, column) else measured.tracks()[0], []).append(column)
    return [np.array(columns) for columns in cues.values()]


def _is_predicate(layout: Layout, column: int) -> bool:
    return bool(getattr(layout.measured[column], "is_predicate", True))


def _sentence(layout: Layout, column: int, value: float, usual: float) -> str:
    if _is_predicate(layout, column):
        return layout.columns[column] if value else f"it is not so that {layout.columns[column]}"
    return f"{layout.columns[column]} is {value:.3g} (usually {usual:.3g})"
