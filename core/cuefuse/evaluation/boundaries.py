"""Measures of found boundaries against true ones. Stretches that the truth labels `unknown` are left out."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cuefuse.base.arrays import Array, Floats
from cuefuse.evaluation.counts import Counts
from cuefuse.timeline import intervals
from cuefuse.timeline.segments import COMMERCIAL, UNKNOWN, Segments

Matching: TypeAlias = Literal["one-to-one", "trecvid"]

ROUNDING = 1e-9
"""Keeps 8.3 - 3.3 within a tolerance of 5."""


def match_times(truth: ArrayLike, found: ArrayLike, *, tolerance: float, matching: Matching = "one-to-one") -> Counts:
    """Match two sets of times, in seconds.

    One-to-one finds the largest matching, so a second find of one boundary is a false alarm. By TRECVID's rule,
    every find within the tolerance of a true boundary is correct.
    """
    true, said = np.sort(np.asarray(truth, dtype=float)), np.sort(np.asarray(found, dtype=float))
    if matching == "trecvid":
        hits, correct = int(within(true, said, tolerance).sum()), int(within(said, true, tolerance).sum())
    else:
        hits = correct = _largest_matching(true.tolist(), said.tolist(), tolerance)
    return Counts(hits, len(true) - hits, len(said) - correct, repeats=correct - hits)


def boundary_counts(
    truth: Segments, found: Segments, *, tolerance: float, stories: bool = False, matching: Matching = "one-to-one"
) -> Counts:
    """With `stories`, only boundaries from story to story count: none in, or at the edge of, a true commercial."""
    true, said = (
        times[counted(times, truth, tolerance=tolerance, stories=stories)]
        for times in (truth.boundaries(), found.boundaries())
    )
    return match_times(true, said, tolerance=tolerance, matching=matching)


def candidate_counts(truth: Segments, candidates: ArrayLike, *, tolerance: float) -> Counts:
    """Its recall is the share of true boundaries with a candidate in reach: the most that a classifier can find."""
    true = truth.boundaries()
    true = true[counted(true, truth, tolerance=tolerance)]
    return match_times(true, candidates, tolerance=tolerance, matching="trecvid")


def counted(times: Floats, truth: Segments, *, tolerance: float, stories: bool = False) -> Array:
    """For each time, whether it is scored."""
    left_out = np.concatenate([truth.intervals(label) for label in ([UNKNOWN, COMMERCIAL] if stories else [UNKNOWN])])
    column = times[:, None]
    return np.asarray(~((left_out[:, 0] - tolerance <= column) & (column <= left_out[:, 1] + tolerance)).any(axis=1))


def within(times: Floats, targets: Floats, tolerance: float) -> Array:
    """For each time, whether one of the sorted targets lies within the tolerance."""
    if not len(targets):
        return np.zeros(len(times), dtype=bool)
    return np.asarray(np.abs(targets[intervals.nearest(targets, times)] - times) <= tolerance + ROUNDING)


def _largest_matching(truth: list[float], found: list[float], tolerance: float) -> int:
    """On a line, pairing each true time with the earliest free find in reach is optimal."""
    hits = free = 0
    for time in truth:
        while free < len(found) and time - found[free] > tolerance + ROUNDING:
            free += 1
        if free < len(found) and found[free] - time <= tolerance + ROUNDING:
            hits, free = hits + 1, free + 1
    return hits


class WindowErrors(NamedTuple):
    """The shares of windows where the two disagree on whether there is a boundary, and on how many there are.

    They are Pk (Beeferman and others, 1999) and WindowDiff (Pevzner and Hearst, 2002).
    """

    pk: float
    window_diff: float


def window_errors(truth: Segments, found: Segments) -> WindowErrors:
    """Slide a window of half the mean true segment in steps of a second. NaN if no window fits in a known stretch."""
    known = [segment.duration for segment in truth if segment.label != UNKNOWN]
    seconds = np.arange(round(max((segment.end for segment in truth), default=0))) + 0.5
    width = max(2, round(sum(known) / max(len(known), 1) / 2))
    fits = intervals.covered(truth.intervals(UNKNOWN), seconds[:-width], seconds[width:]) == 0
    if not fits.any():
        return WindowErrors(np.nan, np.nan)
    so_far = (np.searchsorted(segments.boundaries(), seconds) for segments in (truth, found))
    true, said = ((count[width:] - count[:-width])[fits] for count in so_far)
    return WindowErrors(float(np.mean((true > 0) != (said > 0))), float(np.mean(true != said)))
