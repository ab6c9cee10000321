"""What the labels say of each candidate: yes (1), no (0), or leave it out of training (-1)."""

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.timeline import intervals
from cuefuse.timeline.segments import UNKNOWN, Segments

LEFT_OUT = -1
MOSTLY, HARDLY = 0.5, 0.1
"""A span is a label's when the label covers most of it, and is not when it covers hardly any."""


def boundary_targets(times: Floats, labels: Segments, *, tolerance: float, neighbours: float | None = None) -> Array:
    """The nearest candidate to a true boundary is the positive, and its close neighbours are left out."""
    targets = np.zeros(len(times), dtype=int)
    truth = labels.boundaries()
    if len(truth) and len(times):
        gaps = np.abs(truth[intervals.nearest(truth, times)] - times)
        targets[gaps <= (tolerance if neighbours is None else neighbours)] = LEFT_OUT
        picks = intervals.nearest(times, truth)
        targets[picks[np.abs(times[picks] - truth) <= tolerance]] = 1
    unknown = labels.intervals(UNKNOWN)
    targets[intervals.contains(intervals.union(unknown[:, 0] - tolerance, unknown[:, 1] + tolerance), times)] = LEFT_OUT
    return targets


def span_targets(starts: Floats, ends: Floats, labels: Segments, label: str) -> Array:
    """A label shorter than the candidates still counts, for the candidate that holds its middle."""
    lengths = np.maximum(ends - starts, 1e-3)
    marked = labels.intervals(label)
    share = intervals.covered(marked, starts, starts + lengths) / lengths
    targets = np.select([share >= MOSTLY, share <= HARDLY], [1, 0], LEFT_OUT)
    if len(starts):
        middles = marked.mean(axis=1)
        holders = np.maximum(np.searchsorted(starts, middles, side="right") - 1, 0)
        targets[holders[(starts[holders] <= middles) & (middles < ends[holders])]] = 1
    targets[intervals.covered(labels.intervals(UNKNOWN), starts, starts + lengths) > 0] = LEFT_OUT
    return targets
