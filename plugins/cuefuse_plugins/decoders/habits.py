"""What labelled recordings show of each label's segments: how long they last, and whether one follows another."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cuefuse import UNKNOWN, Floats, Segments, State

LOG_SECONDS = np.linspace(0, 10, 51)
"""The grid on which lengths are counted: from a second to six hours."""
BANDWIDTH = 0.35
REMEMBERED_SEGMENTS = 20
"""How many segments the model being adapted counts for."""


def count_habits(segmentations: Sequence[Segments], label: str, *, start: State | None = None) -> State:
    """The `lengths` of the label's segments on the grid, how often one is `followed`, and how often `repeated`."""
    lengths, followed, repeated = [], 0, 0
    for segments in segmentations:
        for before, segment, after in zip([None, *segments], segments, [*segments[1:], None], strict=False):
            is_whole = all(other is None or other.label != UNKNOWN for other in (before, after))
            if segment.label == label and is_whole:
                lengths.append(np.log(max(segment.duration, 1)))
        nexts = [b.label for a, b in pairwise(segments) if a.label == label and b.label != UNKNOWN]
        followed, repeated = followed + len(nexts), repeated + nexts.count(label)
    places = np.abs(np.array(lengths)[:, None] - LOG_SECONDS).argmin(axis=1)
    counts = np.bincount(places, minlength=len(LOG_SECONDS)).astype(float)
    if start:
        counts += start["lengths"] * min(1, REMEMBERED_SEGMENTS / max(start["lengths"].sum(), 1))
    return {"lengths": counts, "followed": followed, "repeated": repeated}


def repeats(habits: State, *, usual: bool) -> bool:
    """Whether one segment with this label may follow another: stories do, but a commercial break is one segment.

    Where the labels do not show it, only the `usual` label may.
    """
    return bool(habits["repeated"] >= 0.15 * habits["followed"]) if habits["followed"] else usual


def length_merits(habits: State) -> Floats:
    """For each length on the grid, the log of how much commoner it is than if boundaries fell at random.

    The boundary scores already hold how often boundaries come, so only this excess is new evidence.
    """
    counts, seconds = habits["lengths"], np.exp(LOG_SECONDS)
    if not counts.sum():
        return np.zeros(len(LOG_SECONDS))
    relative = seconds / np.average(seconds, weights=counts)
    at_random = relative * np.exp(-relative)
    kernel = np.exp(-0.5 * ((LOG_SECONDS[:, None] - LOG_SECONDS) / BANDWIDTH) ** 2)
    return np.asarray(np.log((kernel @ counts + 2) / (kernel @ at_random * counts.sum() / at_random.sum() + 2)))


def usual_length(habits: State) -> float:
    """The median, in seconds."""
    return float(np.exp(LOG_SECONDS[np.searchsorted(np.cumsum(habits["lengths"]), habits["lengths"].sum() / 2)]))
