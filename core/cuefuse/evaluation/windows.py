"""Pk (Beeferman and others, 1999) and WindowDiff (Pevzner and Hearst, 2002). Both are error rates: lower is better."""

from typing import NamedTuple

import numpy as np

from cuefuse.timeline import intervals
from cuefuse.timeline.segments import UNKNOWN, Segments


class WindowErrors(NamedTuple):
    """The shares of windows where the two disagree on whether there is a boundary, and on how many there are."""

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
