"""What a recording's labels say of each row of its text."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from cuefuse import UNKNOWN, Array, Example, Floats, Segments, Track, intervals

MOST_LABELS = 8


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
