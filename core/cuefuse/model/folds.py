"""Inner folds, so that nothing fitted is ever scored on what it was fitted on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cuefuse.fusion.folds import assign_folds
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segment, Segments


@dataclass(frozen=True)
class InnerFold:
    """`seen` has every example's labels as this fold may learn them; None for one that is held out whole.

    `held` gives the examples to score, by index, each from `start` to `end`.
    """

    seen: Sequence[Example | None]
    held: Sequence[int]
    start: float = -np.inf
    end: float = np.inf


def inner_groups(examples: Sequence[Example]) -> list[str]:
    """The groups; where there is just one, the recordings."""
    groups = [example.group for example in examples]
    return groups if len(set(groups)) > 1 else [example.id for example in examples]


def inner_folds(examples: Sequence[Example], count: int) -> Iterator[InnerFold]:
    """Folds of whole groups, of about equal length. A lone recording is split by time instead."""
    groups = inner_groups(examples)
    if len(set(groups)) == 1:
        yield from _stretches(examples, count)
        return
    # The splitter balances the number of items, so each second stands as one.
    seconds = np.array([round(example.tracks.duration) + 1 for example in examples])
    numbers = np.repeat(np.unique(groups, return_inverse=True)[1], seconds)
    folds = assign_folds(count, np.zeros_like(numbers), numbers)[seconds.cumsum() - 1]
    for number in np.unique(folds):
        seen = [None if fold == number else example for fold, example in zip(folds, examples, strict=True)]
        yield InnerFold(seen, [index for index, example in enumerate(seen) if example is None])


def _stretches(examples: Sequence[Example], count: int) -> Iterator[InnerFold]:
    edges = np.linspace(0, max(example.tracks.duration for example in examples), count + 1).tolist()
    for number, (start, end) in enumerate(pairwise(edges), 1):
        seen = [replace(example, labels=_hiding(example.labels, start, end)) for example in examples]
        yield InnerFold(seen, range(len(examples)), start if number > 1 else -np.inf, end if number < count else np.inf)


def _hiding(labels: Segments, start: float, end: float) -> Segments:
    before = [replace(s, end=min(s.end, start)) for s in labels if s.start < start]
    after = [s if s.start >= end else replace(s, start=end, start_checked=False) for s in labels if s.end > end]
    return Segments([*before, Segment(start, end, UNKNOWN), *after], meta=labels.meta)
