"""A dissolve, fade or wipe: the picture becomes another by way of mixtures of the two, and not by moving."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuefuse import Floats
from cuefuse_plugins.video.shots.cuts import LEAST_SPREAD, SHORT_SHOT
from cuefuse_plugins.video.shots.steps import Step, Thumbnail, blocks, difference, is_blank, likeness, spread

_LENGTHS = (0.2, 0.35, 0.6, 1.0, 1.6, 2.5, 4.0)
"""The seconds over which a change is looked for."""
_MOST_MISFIT = 0.41
"""How far a picture on the way may lie from a mixture of the two ends, as a share of their difference."""
_MOST_OVERSHOOT = 0.125
_LEAST_NEW_COLOUR = 0.3
_REST = 0.1
_LONGEST_PAUSE = 0.5
"""Changes with more than these seconds between them are never one transition."""


@dataclass(frozen=True)
class Gradual:
    """From step `first` to step `last`. `strength` is the change in levels of 255."""

    first: int
    last: int
    strength: float


def find_gradual(steps: Sequence[Step], cuts: Sequence[int], least_change: float) -> list[Gradual]:
    """In order of time. A change that runs into a cut belongs to that cut."""
    times = np.array([step.time for step in steps])
    taken = np.zeros(len(steps), bool)
    pieces = []
    for window in _windows(steps, times, cuts, 1.6 * least_change):
        if not taken[window.first + 1 : window.last + 1].any() and (piece := _as_mixture(steps, window)):
            taken[piece.first + 1 : piece.last + 1] = True
            pieces.append(piece)
    joined: list[Gradual] = []
    for piece in sorted(pieces, key=lambda piece: piece.first):
        if joined and times[piece.first] - times[joined[-1].last] < _LONGEST_PAUSE:
            joined[-1] = Gradual(joined[-1].first, piece.last, max(joined[-1].strength, piece.strength))
        else:
            joined.append(piece)
    at_cuts = times[list(cuts)]
    return [
        whole
        for chain in joined
        for whole in _split_at_rests(steps, times, chain)
        if not ((at_cuts > times[whole.first] - SHORT_SHOT) & (at_cuts < times[whole.last] + SHORT_SHOT)).any()
    ]


def mixing(way: Sequence[Thumbnail], *, most_misfit: float = _MOST_MISFIT) -> Floats | None:
    """The last picture's share in each, or None unless all are mixtures of the first and the last."""
    so_far = np.array([(thumbnail.pixels - way[0].pixels).ravel() for thumbnail in way])
    whole = so_far[-1]
    progress = so_far @ whole / (whole @ whole + 1e-6)
    misfit = np.abs(so_far - progress[:, None] * whole).mean(axis=1).max()
    overshoot = np.abs(so_far - so_far.clip(np.minimum(whole, 0), np.maximum(whole, 0))).mean(axis=1).max()
    size = np.abs(whole).mean()
    is_blend = misfit < most_misfit * size and overshoot < _MOST_OVERSHOOT * size
    # In a wipe each pixel is of one picture or the other, and nearly all have their turn, a few at a time.
    is_even = np.diff(progress).max() < 0.4
    is_wipe = is_even and overshoot < _MOST_OVERSHOOT * size / 2 and spread(way[0].pixels, way[-1].pixels) > 0.85
    return np.asarray(progress) if is_blend or is_wipe else None


def _split_at_rests(steps: Sequence[Step], times: Floats, whole: Gradual) -> list[Gradual]:
    """Two transitions in a row are told from one by a moment's rest on a picture that is unlike either end."""

    def pace(first: int, last: int) -> float:
        change = np.sum([step.unexplained for step in steps[first + 1 : last + 1]], axis=0)
        return float(np.abs(change).mean() / (times[last] - times[first]))

    rests = []
    for first in range(whole.first + 1, whole.last):
        last = int(np.searchsorted(times, times[first] + _REST))
        if last < whole.last and pace(first, last) < min(pace(whole.first, first), pace(last, whole.last)) / 2:
            start, view, end = (steps[number].pixels for number in (whole.first, first, whole.last))
            if not is_blank(view) and are_unlike(start, view) and are_unlike(view, end):
                rests.append((pace(first, last), first, last))
    if not rests:
        return [whole]
    _, first, last = min(rests)
    halves = replace(whole, last=first), replace(whole, first=last)
    return [part for half in halves for part in _split_at_rests(steps, times, half)]


def _windows(steps: Sequence[Step], times: Floats, cuts: Sequence[int], least_change: float) -> list[Gradual]:
    """Stretches within a shot whose change is steady and is not motion, the likeliest first."""
    unexplained = np.cumsum([step.unexplained.ravel() for step in steps], axis=0)
    coarse = np.array([blocks(step.pixels).ravel() for step in steps])
    path = np.cumsum([step.difference for step in steps])
    shot = np.searchsorted(cuts, np.arange(len(steps)), side="right")
    ranked = {}
    for length in _LENGTHS:
        lasts = np.minimum(np.searchsorted(times, times + length), len(times) - 1)
        strength = np.abs(unexplained[lasts] - unexplained).mean(axis=1)
        is_new = strength >= np.maximum(least_change, np.abs(coarse[lasts] - coarse).mean(axis=1) / 2)
        for first in np.flatnonzero(is_new & (shot == shot[lasts]) & (lasts > np.arange(len(steps)) + 1)).tolist():
            last = int(lasts[first])
            steadiness = difference(steps[first].pixels, steps[last].pixels) / (path[last] - path[first] + 1e-6)
            if steadiness > 0.5:
                ranked[Gradual(first, last, float(strength[first]))] = strength[first] * steadiness**2
    return sorted(ranked, key=ranked.__getitem__, reverse=True)


def _as_mixture(steps: Sequence[Step], window: Gradual) -> Gradual | None:
    """The window less its idle ends, if it leads to another picture through mixtures of the two."""
    way = steps[window.first : window.last + 1]
    if not are_unlike(way[0].pixels, way[-1].pixels) or (progress := mixing(way)) is None:
        return None
    last = int(np.argmax(progress > 0.95))
    first = int(np.flatnonzero(progress[:last] < 0.05)[-1])
    leap = int(np.diff(progress).argmax())
    before, after = (leap, leap + 1) if progress[leap + 1] - progress[leap] > 0.7 else (first, last)
    if likeness(way[before].pixels, way[after].pixels) > 0.75:
        return None  # a change of light, during a pan that made the ends unlike
    return Gradual(window.first + first, window.first + last, window.strength)


def are_unlike(first: Floats, second: Floats) -> bool:
    return (
        _new_colour(first, second) >= _LEAST_NEW_COLOUR
        and likeness(first, second) <= 0.6
        and spread(first, second) >= LEAST_SPREAD
    )


def _new_colour(first: Floats, second: Floats) -> float:
    """The share of pixels that would have to change colour to give one picture the other's histogram."""
    a, b = (
        np.bincount((pixels.astype(int) >> 5).reshape(-1, 3) @ [64, 8, 1], minlength=512) for pixels in (first, second)
    )
    return float(np.abs(a - b).sum() / (2 * a.sum()))
