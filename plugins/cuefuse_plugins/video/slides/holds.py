"""From a stream of frames to the pictures that were held still, leaving aside a speaker's inset or a pointer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from cuefuse import Array, Frame

WIDTH = 320
STEP = 0.5
"""The seconds between the frames that are looked at, where the picture changes."""
CHANGED = 28
"""The step in brightness at which a pixel has changed, which is well above coding noise."""
CELL = 8
"""Motion is followed in squares of so many pixels."""
POINTER = 4
"""So many cells may change without making another picture."""
MOST_RESTLESS = 0.15
"""The share of a slide that may keep moving."""
MEMORY = 0.85
"""How much of a cell's restlessness is left after each frame."""
SHORTEST = 1.4
"""Seconds for which a picture must stay to be a slide."""


@dataclass(eq=False)
class Hold:
    """`seen` is the time of its last frame. `steady` marks the pixels that lay still."""

    start: float
    seen: float
    end: float
    pixels: Array
    steady: Array


def changed_cells(before: Array, after: Array) -> Array:
    """For each cell, whether enough of it differs."""
    import cv2

    size = (after.shape[1] // CELL, max(after.shape[0] // CELL, 1))
    changed = (cv2.absdiff(before, after) > CHANGED).astype(np.float32)
    return np.asarray(cv2.resize(changed, size, interpolation=cv2.INTER_AREA) > 0.04)


def inset(restless: Array) -> Array | None:
    """The cells to leave aside. None where what moves is too large or too central to be an inset on a slide."""
    import cv2

    cells = cv2.dilate(restless.astype(np.uint8), np.ones((5, 5))) > 0
    middle = tuple(slice(2 * side // 5, side - 2 * side // 5) for side in cells.shape)
    return None if cells.mean() > MOST_RESTLESS or cells[middle].any() else cells


def holds(frames: Iterable[Frame], *, end: float) -> Iterator[Hold]:
    """Each stretch in which nothing changed but an inset. The frames are gray, and `STEP` apart around each change."""
    import cv2

    hold: Hold | None = None
    previous: Array = np.empty(0)
    restlessness: Array = np.zeros(1)
    for frame in frames:
        pixels = cv2.GaussianBlur(frame.pixels, (3, 3), 0.6)
        moved = changed_cells(previous if hold else pixels, pixels)
        aside = inset(np.broadcast_to(restlessness > 1.6, moved.shape))
        aside = np.zeros_like(moved) if aside is None else aside
        restlessness, previous = MEMORY * restlessness + moved, pixels
        steady = cv2.resize((~aside).astype(np.uint8), pixels.shape[::-1], interpolation=cv2.INTER_NEAREST)
        # Against the held picture, or a slow fade would pass unseen.
        if hold and (changed_cells(hold.pixels, pixels) & ~aside).sum() <= POINTER:
            hold.seen, hold.steady = frame.time, steady
            continue
        if hold:
            hold.end = min(frame.time, hold.seen + 2 * STEP)
            yield from [hold] if hold.end - hold.start >= SHORTEST else []
        hold = Hold(frame.time, frame.time, end, pixels, steady)
    if hold and hold.seen > hold.start and end - hold.start >= SHORTEST:
        yield hold
