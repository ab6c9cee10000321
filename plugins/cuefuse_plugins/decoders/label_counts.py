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


def _length_counts(segmentations: Sequence[Segments], label: str) -> Floats:
    lengths = [
        segment.duration
        for segments in segmentations
        for before, segment, after in zip(segments, segments[1:], segments[2:], strict=False)
        if segment.label == label and UNKNOWN not in (before.label, after.label)
    ]
    places = np.abs(np.log(np.maximum(lengths, 1))[:, None] - LOG_SECONDS).argmin(axis=1)
    return np.bincount(places, minlength=len(LOG_SECONDS)).astype(float)


def count_label(
    truths: Sequence[Segments], label: str, *, guesses: Sequence[Segments] = (), start: State | None = None
) -> State:
    """The label's true and `guessed` `lengths` on the grid, how often it is `followed`, and how often `repeated`."""
    nexts = [b.label for truth in truths for a, b in pairwise(truth) if a.label == label and b.label != UNKNOWN]
    counts = {"lengths": _length_counts(truths, label), "guessed": _length_counts(guesses, label)}
    if start:
        share = min(1, REMEMBERED_SEGMENTS / max(start["lengths"].sum(), 1))
        counts = {name: own + share * start[name] for name, own in counts.items()}
    return {**counts, "followed": len(nexts), "repeated": nexts.count(label)}


def may_repeat(counts: State, *, usual: bool) -> bool:
    """Whether one segment with this label may follow another: stories do, but a commercial break is one segment.

    Where the labels do not show it, only the `usual` label may.
    """
    return bool(counts["repeated"] >= 0.15 * counts["followed"]) if counts["followed"] else usual


def length_gains(counts: State) -> Floats:
    """For each length on the grid, the log of how much commoner it is in truth than in guesses made from the scores.

    The scores already know much about lengths, so only this excess is new evidence.
    """
    true, guessed = counts["lengths"], counts["guessed"]
    if not guessed.any():
        return np.zeros(len(LOG_SECONDS))
    kernel = np.exp(-0.5 * ((LOG_SECONDS[:, None] - LOG_SECONDS) / BANDWIDTH) ** 2)
    return np.asarray(np.log((kernel @ true + 2) / (kernel @ guessed * true.sum() / guessed.sum() + 2)))


def usual_length(counts: State) -> float:
    """The median, in seconds."""
    return float(np.exp(LOG_SECONDS[np.searchsorted(np.cumsum(counts["lengths"]), counts["lengths"].sum() / 2)]))
