"""Cheap tests on the strokes of letters, which say where and when text is worth reading."""

import numpy as np

from cuefuse import Array

CLEAR, FAINT = 80, 35
"""Steps in brightness that make a stroke, and that keep one alive: the gap between them absorbs coding noise."""


def steps_of(pixels: Array) -> Array:
    """The signed step in brightness across each pixel. Upright strokes are what all scripts have many of."""
    import cv2

    across = np.array([[-1, 0, 0, 0, 1]])  # wide enough for the soft edges of a small picture that was scaled up
    return np.asarray(cv2.filter2D(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.CV_16S, across))


def kept(steps: Array, other: Array) -> Array:
    """Where a clear stroke of one picture is in the other too."""
    return np.asarray(((steps > CLEAR) & (other > FAINT)) | ((steps < -CLEAR) & (other < -FAINT)))


def unchanged(before: Array, after: Array) -> bool:
    """Whether a line is the same along all its length: one new word, or digit, makes it another line."""
    import cv2

    middle = slice(len(before) // 4, len(before) - len(before) // 4)  # above and below, the picture shows through
    before, after = before[middle], after[middle]
    strokes = (np.abs(before) > CLEAR) | (np.abs(after) > CLEAR)
    lost = strokes & ~(kept(before, after) | kept(after, before))
    if not strokes.any():  # faint lettering has no clear strokes to follow
        return bool(np.abs(before - after).mean() < 0.5 * np.abs(before).mean())
    letter = (2 * len(before), 1)
    lost_nearby = cv2.blur(lost.mean(axis=0, keepdims=True), letter)
    return bool(lost.sum() < 0.35 * strokes.sum() and lost_nearby.max() < 0.6 * strokes.mean())


def lettered_rows(strokes: Array) -> Array:
    """For each row, whether strokes stand there as close together as those of a few letters."""
    import cv2

    word, letter = strokes.shape[1] // 20, strokes.shape[1] // 100
    return np.asarray(cv2.blur(strokes.astype(np.uint8) * 255, (word, letter)).max(axis=1) > 0.25 * 255)


def slide(before: Array, after: Array) -> int:
    """How many pixels a long line has slid sideways; 0 if it has changed in some other way."""
    import cv2

    height, width = before.shape
    if width < 10 * height:
        return 0
    middle = before[:, width // 3 : 2 * width // 3].astype(np.float32)
    match = cv2.matchTemplate(after.astype(np.float32), middle, cv2.TM_CCORR_NORMED).ravel()
    shift = abs(int(match.argmax()) - width // 3)
    return shift if match.max() > 0.6 and shift > 2 else 0
