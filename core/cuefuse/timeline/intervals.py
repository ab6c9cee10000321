"""Sets of half-open stretches of time, as sorted, disjoint arrays of shape (n, 2) in seconds."""

import numpy as np
from numpy.typing import ArrayLike

from cuefuse.base.arrays import Array, Floats


def union(starts: ArrayLike, ends: ArrayLike, *, bridge: float = 0.0) -> Floats:
    """The stretches that any of the spans covers. Gaps of up to `bridge` seconds are closed."""
    first, last = np.asarray(starts, dtype=float), np.asarray(ends, dtype=float)
    if not len(first):
        return np.empty((0, 2))
    order = np.argsort(first, kind="stable")
    first, reach = first[order], np.maximum.accumulate(last[order])
    opens = np.r_[True, first[1:] > reach[:-1] + bridge]
    return np.column_stack([first[opens], reach[np.r_[opens[1:], True]]])


def complement(intervals: Floats, start: float, end: float) -> Floats:
    """What the intervals leave free between `start` and `end`."""
    gaps = np.r_[start, np.clip(intervals, start, end).ravel(), end].reshape(-1, 2)
    return np.asarray(gaps[gaps[:, 1] > gaps[:, 0]])


def contains(intervals: Floats, times: ArrayLike) -> Array:
    """For each time, whether it lies in one of the intervals."""
    return np.asarray(np.searchsorted(intervals.ravel(), np.asarray(times), side="right") % 2 == 1)


def covered(intervals: Floats, starts: ArrayLike, ends: ArrayLike) -> Floats:
    """For each window, the seconds of it that the intervals cover."""
    first, last = np.asarray(starts, dtype=float), np.asarray(ends, dtype=float)
    if not len(intervals):
        return np.zeros_like(first)
    totals = np.cumsum(intervals[:, 1] - intervals[:, 0])
    edges, so_far = intervals.ravel(), np.column_stack([np.r_[0.0, totals[:-1]], totals]).ravel()
    return np.asarray(np.interp(last, edges, so_far) - np.interp(first, edges, so_far))


def runs(flags: ArrayLike) -> Array:
    """The runs of true values, as rows of (first index, index after the last)."""
    return np.flatnonzero(np.diff(np.r_[False, np.asarray(flags, dtype=bool), False])).reshape(-1, 2)


def nearest(times: Floats, targets: ArrayLike) -> Array:
    """For each target, the index of the nearest of the sorted times, of which there is at least one."""
    return np.asarray(np.searchsorted((times[1:] + times[:-1]) / 2, np.asarray(targets)))
