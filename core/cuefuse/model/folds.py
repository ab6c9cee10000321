"""Inner folds, so that nothing fitted is ever scored on what it was fitted on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segment, Segments


@dataclass(frozen=True)
class Fold:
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


def inner_folds(examples: Sequence[Example], count: int) -> Iterator[Fold]:
    """Folds of whole groups, of about equal length. A lone recording is split by time instead."""
    groups = inner_groups(examples)
    seconds: Counter[str] = Counter()
    for group, example in zip(groups, examples, strict=True):
        seconds[group] += round(example.tracks.duration) + 1
    if len(seconds) == 1:
        yield from _stretches(examples, count)
        return
    loads, fold_of = [0] * min(count, len(seconds)), {}
    for group in sorted(seconds, key=lambda group: (-seconds[group], group)):
        fold_of[group] = loads.index(min(loads))
        loads[fold_of[group]] += seconds[group]
    for fold in range(len(loads)):
        seen = [None if fold_of[group] == fold else example for group, example in zip(groups, examples, strict=True)]
        yield Fold(seen, [index for index, example in enumerate(seen) if example is None])


def _stretches(examples: Sequence[Example], count: int) -> Iterator[Fold]:
    edges = np.linspace(0, max(example.tracks.duration for example in examples), count + 1).tolist()
    for number, (start, end) in enumerate(pairwise(edges), 1):
        seen = [replace(example, labels=_hiding(example.labels, start, end)) for example in examples]
        yield Fold(seen, range(len(examples)), start if number > 1 else -np.inf, end if number < count else np.inf)


def _hiding(labels: Segments, start: float, end: float) -> Segments:
    before = [replace(s, end=min(s.end, start)) for s in labels if s.start < start]
    after = [replace(s, start=max(s.start, end)) for s in labels if s.end > end]
    return Segments([*before, Segment(start, end, UNKNOWN), *after], meta=labels.meta)
