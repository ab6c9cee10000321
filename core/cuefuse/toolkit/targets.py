"""What the labels say of each candidate: yes (1), no (0), or leave it out of training (-1)."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.timeline import intervals
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segments
from cuefuse.timeline.tracks import Track

LEFT_OUT = -1
MOST_LABELS = 8
MOSTLY, HARDLY = 0.5, 0.1
"""A span is a label's when the label covers most of it, and is not when it covers hardly any."""


def boundary_targets(times: Floats, labels: Segments, *, tolerance: float, neighbours: float | None = None) -> Array:
    """The nearest candidate to a true boundary is the positive, and its close neighbours are left out.

    In and beside an unknown stretch, only the places that a person has checked one by one are used.
    """
    targets = np.zeros(len(times), dtype=int)
    truth = labels.boundaries()
    if len(truth) and len(times):
        gaps = np.abs(truth[intervals.nearest(truth, times)] - times)
        targets[gaps <= (tolerance if neighbours is None else neighbours)] = LEFT_OUT
        picks = intervals.nearest(times, truth)
        targets[picks[np.abs(times[picks] - truth) <= tolerance]] = 1
    unknown = labels.intervals(UNKNOWN)
    targets[intervals.contains(intervals.union(unknown[:, 0] - tolerance, unknown[:, 1] + tolerance), times)] = LEFT_OUT
    dismissed = [time for s in labels for time in s.dismissed if s.start <= time < s.end]
    for places, target in ((dismissed, 0), ([s.start for s in labels[1:] if s.start_checked], 1)):
        if places and len(times):
            picks = intervals.nearest(times, np.array(places))
            targets[picks[np.abs(times[picks] - places) <= tolerance]] = target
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


def labels_by_time(segmentations: Iterable[Segments]) -> list[str]:
    """The labels, from the one that fills the most time. One used only once is a name rather than a kind."""
    seconds: dict[str, float] = {}
    uses: Counter[str] = Counter()
    for segments in segmentations:
        for segment in segments:
            if segment.label != UNKNOWN:
                seconds[segment.label] = seconds.get(segment.label, 0.0) + segment.duration
                uses[segment.label] += 1
    ranked = sorted(seconds, key=lambda label: (-seconds[label], label))
    return [label for label in ranked if uses[label] > 1 or len(ranked) <= 2][:MOST_LABELS]


def marked_labels(examples: Sequence[Example]) -> list[str]:
    """The labels that stand out from the usual one, as commercials do from stories."""
    return labels_by_time(example.labels for example in examples)[1:]


def is_checked(times: Floats, labels: Segments) -> Array:
    """For each time, whether the labels speak for it: it is in no `unknown` stretch, nor at the edge of one."""
    unknown = labels.intervals(UNKNOWN)
    return ~intervals.contains(intervals.union(unknown[:, 0] - 1, unknown[:, 1] + 1), times)


def checked_boundaries(labels: Segments) -> Floats:
    boundaries = labels.boundaries()
    return np.asarray(boundaries[is_checked(boundaries, labels)])


def opening_shares(starts: Floats, labels: Segments, *, spread: float) -> Floats:
    """Each boundary, shared among the rows that start about `spread` seconds from the row nearest to it.

    Labellers disagree by a sentence or two, so a near miss should not be taught as a plain no.
    """
    shares = np.zeros(len(starts))
    for row in intervals.nearest(starts, checked_boundaries(labels)):
        closeness = np.exp(-np.abs(starts - starts[row]) / spread)
        shares += closeness / closeness.sum()
    return np.minimum(shares, 1)


def label_flags(rows: Track, labels: Segments, names: Sequence[str]) -> Floats:
    """Whether the middle of each row has each label, shape (rows, names)."""
    middles = (rows.starts + rows.stops) / 2
    return np.column_stack([intervals.contains(labels.intervals(name), middles) for name in names]).astype(float)
