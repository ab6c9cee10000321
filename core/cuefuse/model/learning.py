"""Fits and applies a pipeline's learners, on inner folds so that nothing is scored on what it was fitted on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cuefuse.base.arrays import State
from cuefuse.base.errors import PluginError
from cuefuse.fusion.folds import assign_folds
from cuefuse.plugin.guard import as_plugin_error, checked_tracks
from cuefuse.plugin.learner import Learner, Trainable
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segment, Segments
from cuefuse.timeline.tracks import Track
from cuefuse.timeline.trackset import Tracks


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


def can_run(plugin: Trainable, tracks: Tracks) -> bool:
    return all(need.optional or need.track in tracks for need in plugin.wants())


def fit_state(plugin: Trainable, examples: Sequence[Example], start: State | None) -> State | None:
    """None when the plugin needs training and there is nothing to train it on."""
    if not examples:
        return start or ({} if plugin.works_untrained else None)
    with as_plugin_error(plugin):
        state = plugin.fit(examples, start=start)
    if not isinstance(state, dict):
        raise PluginError(f"the {plugin.kind} {plugin.name!r} returned a {type(state).__name__} from fit, not a dict.")
    return state


def derive(learner: Learner, state: State | None, tracks: Tracks) -> dict[str, Track]:
    if state is None or not can_run(learner, tracks):
        return {}
    with as_plugin_error(learner):
        return checked_tracks(learner, learner.provides(), learner.apply(state, tracks))


def fit_learner(
    learner: Learner, examples: Sequence[Example], *, folds: int, start: State | None = None
) -> tuple[State | None, list[Example]]:
    """The learner's state, and the examples with its out-of-fold tracks added."""
    usable = [example for example in examples if can_run(learner, example.tracks)]
    state = fit_state(learner, usable, start)
    if not (learner.learns and usable):
        return state, [replace(e, tracks=e.tracks.plus(derive(learner, state, e.tracks))) for e in examples]
    parts: defaultdict[int, defaultdict[str, list[Track]]] = defaultdict(lambda: defaultdict(list))
    for fold in inner_folds(usable, folds):
        fold_state = fit_state(learner, list(filter(None, fold.seen)), start)
        for index in fold.held:
            for name, track in derive(learner, fold_state, usable[index].tracks).items():
                whole = np.isinf(fold.start) and np.isinf(fold.end)
                parts[id(usable[index])][name].append(track if whole else track.between(fold.start, fold.end))
    return state, [
        replace(e, tracks=e.tracks.plus({name: _joined(pieces) for name, pieces in parts[id(e)].items()}))
        for e in examples
    ]


def _joined(pieces: list[Track]) -> Track:
    """A fold that never saw some label gives other columns. Only pieces like the fullest one can be joined."""
    if len(pieces) == 1:
        return pieces[0]
    columns = max((getattr(piece, "columns", ()) for piece in pieces), key=len)
    return type(pieces[0]).join([piece for piece in pieces if getattr(piece, "columns", ()) == columns])
