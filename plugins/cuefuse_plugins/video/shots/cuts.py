"""A cut: one step that motion cannot explain, over most of the picture, unlike the steps around it."""

from collections.abc import Sequence

import numpy as np

from cuefuse import Floats
from cuefuse_plugins.video.shots.steps import CHANGED, Step, difference, is_blank, likeness, spread

LEAST_SPREAD = 0.45
SHORT_SHOT = 0.15
"""Anything briefer, in seconds, is part of the transition, unless it is plainly a picture of its own."""
_UNLIKE = 0.4
_NEIGHBOURHOOD = 0.25
_STANDS_OUT = 3.0
_STANDS_OUT_IF_UNLIKE = 1.7
_LEAST_INK, _MOST_INK = 0.6, 0.4
"""The least mean difference between two pages, and the largest share of a page that is written on."""


def find_cuts(steps: Sequence[Step], least_change: float) -> list[int]:
    """The numbers of the steps that open a shot."""
    cuts: list[int] = []
    for number, step in enumerate(steps[1:], 1):
        is_cut = step.mismatch >= least_change and _is_cut(steps, number, least_change)
        if not (is_cut or _turns_page(steps, number)):
            continue
        before = steps[number - 1].pixels
        is_soon = cuts and step.time - steps[cuts[-1]].time < SHORT_SHOT
        if not is_soon or (likeness(before, step.pixels) < _UNLIKE and not is_blank(before)):
            cuts.append(number)
    return cuts


def _is_cut(steps: Sequence[Step], number: int, least_change: float) -> bool:
    step, before = steps[number], steps[number - 1]
    # Frames are sampled unevenly, and what motion leaves unexplained grows about as the root of the time.
    around = {
        other: steps[other].mismatch * min(6.0, step.seconds / steps[other].seconds) ** 0.5
        for other in range(max(number - 15, 1), min(number + 16, len(steps)))
        if abs(other - number) == 1 or 0 < abs(steps[other].time - step.time) < _NEIGHBOURHOOD
    }
    beside = max(around.get(number - 1, 0.0), around.get(number + 1, 0.0))
    if step.mismatch <= beside or spread(before.pixels, step.pixels) < LEAST_SPREAD:
        return False
    for after in steps[number + 1 : number + 2]:
        goes_on = likeness(step.pixels - before.pixels, after.pixels - step.pixels) > 0.6
        if goes_on and after.difference > 0.7 * step.difference:
            return False  # a dissolve, whose next step optical flow happened to explain
    alike = likeness(before.pixels, step.pixels)
    if alike > 0.8 and difference(_relit(before.pixels, step.pixels), step.pixels) < step.difference / 3:
        return False  # the same view, lit differently
    usual = sorted([0.0, 0.0, *around.values()])[-2]  # the largest may be another cut, or this one's other field
    is_unlike = alike < _UNLIKE and step.mismatch >= 3 * least_change
    return step.mismatch >= _STANDS_OUT * usual or (is_unlike and step.mismatch >= _STANDS_OUT_IF_UNLIKE * beside)


def _turns_page(steps: Sequence[Step], number: int) -> bool:
    """Other writing on the same plain ground, with all still before and after. Few pixels change, but most ink does."""
    step, before = steps[number], steps[number - 1]
    # A step between key frames may hold a page of its own.
    beside = [other.difference for other in (before, *steps[number + 1 : number + 2]) if other.seconds < _NEIGHBOURHOOD]
    if step.difference < max([_LEAST_INK, *(8 * difference for difference in beside)]):
        return False
    ground = np.median(before.pixels, axis=(0, 1))
    # Small print is faint in a thumbnail, and counts as much as a heading does.
    old, new = (np.abs(pixels - ground).max(axis=2).clip(0, 3 * CHANGED) for pixels in (before.pixels, step.pixels))
    if max(np.mean(old > CHANGED), np.mean(new > CHANGED)) > _MOST_INK:
        return False
    # A new bullet only adds ink.
    return bool(np.abs(new - old).sum() > 0.3 * old.sum() and np.maximum(old - new, 0).sum() > 0.08 * old.sum() > 0)


def _relit(pixels: Floats, model: Floats) -> Floats:
    """The picture with the model's brightness and contrast."""
    centred = pixels - pixels.mean(axis=(0, 1))
    return np.asarray(centred * model.std(axis=(0, 1)) / (centred.std(axis=(0, 1)) + 1e-6) + model.mean(axis=(0, 1)))
