"""Scores found segments against true ones, over many recordings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.evaluation.boundaries import Matching, boundary_counts, candidate_counts, counted, window_errors, within
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.ranking import Curves, curves
from cuefuse.evaluation.report import NO_ANSWER, Confusion, Report
from cuefuse.evaluation.spans import second_counts, span_counts
from cuefuse.timeline import intervals
from cuefuse.timeline.corrections import checked_parts
from cuefuse.timeline.scores import Scores
from cuefuse.timeline.segments import STORY, UNKNOWN, Segments

FEWEST_GROUPS = 5
"""With fewer groups than this, intervals are drawn from recordings instead."""


class Scored(NamedTuple):
    """One recording's true and found segments, and the scores of its candidates if there were any."""

    truth: Segments
    found: Segments
    scores: Scores | None = None
    group: str = ""


def score_segments(
    recordings: Sequence[Scored], *, tolerance: float = 5.0, matching: Matching = "one-to-one", detection: bool = False
) -> Report:
    """Counts are pooled over the recordings. A `detection` is judged by its labelled spans, and has no boundaries."""
    if not 0 <= tolerance < np.inf:
        raise CuefuseError(f"The tolerance must be 0 seconds or more, not {tolerance}.")
    recordings = [recording._replace(truth=checked_parts(recording.truth)) for recording in recordings]
    labels = sorted({segment.label for recording in recordings for segment in recording.truth} - {UNKNOWN})
    if not labels:
        raise CuefuseError("There is nothing to score: no recording has a segment with a known label.")
    measures: dict[str, Callable[[Segments, Segments], Counts]] = {}
    if not detection:
        measures["boundaries"] = partial(boundary_counts, tolerance=tolerance, matching=matching)
        measures["stories"] = partial(measures["boundaries"], stories=True)  # type: ignore[call-arg]
    # Stories that follow one another would count as one span, which says nothing of them.
    for label in (label for label in labels if detection or label != STORY):
        measures[f"{label} spans"] = partial(span_counts, label=label)
        measures[f"{label} seconds"] = partial(second_counts, label=label)
    units = _units(recordings)
    parts = {
        name: [Counts.pooled(measure(recording.truth, recording.found) for recording in unit) for unit in units]
        for name, measure in measures.items()
    }
    if detection:
        main = [f"{label} spans" for label in labels]
        confusion = _confusion(recordings) if all(map(_is_clip, recordings)) else None
        figures = {"accuracy": confusion.accuracy} if confusion else {}
        ranked = _curves(recordings, _span_flags)
        return Report({"recordings": len(recordings)}, parts, main, figures, ranked, confusion=confusion)
    scope = {"recordings": len(recordings), "tolerance": float(tolerance), "matching": matching}
    ranked = _curves(recordings, partial(_boundary_flags, tolerance=tolerance))
    return Report(scope, parts, ["boundaries"], _segmentation_figures(recordings, tolerance), ranked)


def _is_clip(recording: Scored) -> bool:
    """Whether one label covers it whole."""
    truth, judged = recording.truth, recording.scores.ends if recording.scores else [s.end for s in recording.found]
    return len(truth) == 1 and truth[0].start == 0 and truth[0].end >= max(judged, default=0) - 1e-3


def _confusion(clips: Sequence[Scored]) -> Confusion:
    """A clip's answer is the label that is found for the longest."""

    def answer(found: Segments) -> str:
        labels = sorted({segment.label for segment in found})
        return max(labels, key=lambda label: np.diff(found.intervals(label)).sum(), default=NO_ANSWER)

    return Confusion.of([clip.truth[0].label for clip in clips], [answer(clip.found) for clip in clips])


def _units(recordings: Sequence[Scored]) -> list[list[Scored]]:
    groups: dict[str, list[Scored]] = {}
    for recording in recordings:
        groups.setdefault(recording.group, []).append(recording)
    return list(groups.values()) if len(groups) >= FEWEST_GROUPS else [[recording] for recording in recordings]


def _segmentation_figures(recordings: Sequence[Scored], tolerance: float) -> dict[str, float]:
    errors = np.array([window_errors(recording.truth, recording.found) for recording in recordings])
    errors = errors[~np.isnan(errors[:, 0])]
    figures = dict(zip(("pk", "window_diff"), errors.mean(axis=0).tolist(), strict=True)) if len(errors) else {}
    offered = [candidate_counts(r.truth, r.scores.starts, tolerance=tolerance) for r in recordings if r.scores]
    has_candidates = any(r.scores and len(r.scores.starts) for r in recordings)
    return figures | ({"candidate_recall": Counts.pooled(offered).recall} if has_candidates else {})


def _curves(recordings: Sequence[Scored], flags: Callable[[Segments, Scores], tuple[Array, Floats]]) -> Curves | None:
    judged = [
        flags(recording.truth, recording.scores)
        for recording in recordings
        if recording.scores and len(recording.scores.starts)
    ]
    if not judged:
        return None
    relevant, log_odds = map(np.concatenate, zip(*judged, strict=True))
    return curves(relevant, log_odds) if relevant.any() and not np.isnan(log_odds).all() else None


def _boundary_flags(truth: Segments, scores: Scores, *, tolerance: float) -> tuple[Array, Floats]:
    """The candidates in reach of one true boundary count as one, with the best of their scores."""
    true, kept = truth.boundaries(), counted(scores.starts, truth, tolerance=tolerance)
    times, log_odds = scores.starts[kept], scores.log_odds[kept, 0]
    near = within(times, true, tolerance)
    best = np.full(len(true), np.nan)
    if near.any():
        np.fmax.at(best, intervals.nearest(true, times[near]), log_odds[near])
    best = best[counted(true, truth, tolerance=tolerance)]
    return np.r_[np.ones(len(best), dtype=bool), near[~near]], np.r_[best, log_odds[~near]]


def _span_flags(truth: Segments, scores: Scores) -> tuple[Array, Floats]:
    """Every candidate under every label, judged at its centre."""
    centres = (scores.starts + scores.ends) / 2
    kept = ~intervals.contains(truth.intervals(UNKNOWN), centres)
    flags = np.array([intervals.contains(truth.intervals(label), centres[kept]) for label in scores.labels], dtype=bool)
    return flags.ravel(), scores.log_odds[kept].T.ravel()
