"""Fits and applies a pipeline's learners."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuefuse.base.arrays import State
from cuefuse.base.errors import PluginError
from cuefuse.model.folds import inner_folds
from cuefuse.plugin.guard import as_plugin_error, checked_tracks
from cuefuse.plugin.learner import Learner, Trainable
from cuefuse.timeline.scores import Example
from cuefuse.timeline.tracks import Track
from cuefuse.timeline.trackset import Tracks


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
