"""Measures of the found stretches of one label. Stretches that the truth labels `unknown` are left out."""

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.evaluation.counts import Counts
from cuefuse.timeline import intervals
from cuefuse.timeline.segments import UNKNOWN, Segments


def span_counts(truth: Segments, found: Segments, label: str, *, iou: float = 0.5) -> Counts:
    """A true span is hit by a found one that overlaps it by `iou` of their union. Touching spans count as one."""
    unknown = truth.intervals(UNKNOWN)
    true, said = truth.intervals(label), found.intervals(label)
    true_lengths, said_lengths = _known(*true.T, unknown=unknown), _known(*said.T, unknown=unknown)
    starts = np.maximum(true[:, :1], said[:, 0])
    shared = _known(starts, np.maximum(starts, np.minimum(true[:, 1:], said[:, 1])), unknown=unknown)
    matched = (shared > 0) & (shared >= iou * (true_lengths[:, None] + said_lengths - shared))
    hits = int(min(matched.any(axis=0).sum(), matched.any(axis=1).sum()))
    # A find that lies mostly in an unknown stretch cannot be called wrong.
    judged = matched.any(axis=0) | (said_lengths >= (said[:, 1] - said[:, 0]) / 2)
    return Counts(hits, int((true_lengths > 0).sum()) - hits, int(judged.sum()) - hits)


def second_counts(truth: Segments, found: Segments, label: str) -> Counts:
    """Hits, misses and false alarms in seconds."""
    unknown = truth.intervals(UNKNOWN)
    true, said = truth.intervals(label), found.intervals(label)
    either = intervals.union(*np.concatenate([true, said]).T)
    in_truth, in_found, in_either = (float(_known(*spans.T, unknown=unknown).sum()) for spans in (true, said, either))
    return Counts(max(in_truth + in_found - in_either, 0), max(in_either - in_found, 0), max(in_either - in_truth, 0))


def _known(starts: Floats, ends: Floats, *, unknown: Floats) -> Floats:
    """The seconds of each span that lie outside the unknown stretches."""
    return ends - starts - intervals.covered(unknown, starts, ends)
