"""Where a slide's heading is, and whether another slide shows it too, told from strokes without reading them."""

from collections.abc import Sequence

import numpy as np

from cuefuse import Array

Line = tuple[slice, slice]
"""The rows and columns of a line of text."""

LEAST_CONTRAST = 24
THICKEST = 13
"""Pixels across a stroke, or across a line so blurred that its letters run together."""
WORD_GAP = 21
SAME = 0.85
"""The correlation of strokes from which two lines are the same."""


def strokes_of(pixels: Array) -> Array:
    """How far each pixel stands out as part of something thin, light or dark."""
    import cv2

    kernel = np.ones((THICKEST, THICKEST), np.uint8)
    light, dark = (cv2.morphologyEx(pixels, how, kernel) for how in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    # The gaps between letters stand out too, the other way, so only what departs from the background counts.
    background = cv2.medianBlur(pixels, 3 * THICKEST)
    return np.asarray(np.minimum(np.where(pixels > background, light, dark), cv2.absdiff(pixels, background)))


def heading_of(strokes: Array, pages: Sequence[Array]) -> Line | None:
    """The likeliest line that is not on half of the deck's pages, as a logo or a banner is."""
    for line in _lines(strokes)[:6]:
        if sum(_loss(strokes[line], page[line]) < 0.4 for page in pages) < max(4, len(pages) / 2):
            return line
    return None


def _lines(strokes: Array) -> list[Line]:
    """The lines of text, likeliest heading first: large, clear, long and high up."""
    import cv2

    # Against the strongest stroke nearby, so that a blurred line does not run into the next.
    nearby = cv2.dilate(strokes, np.ones((THICKEST, THICKEST), np.uint8))
    clear = strokes > np.maximum(LEAST_CONTRAST, nearby // 2)
    joined = cv2.morphologyEx(clear.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, WORD_GAP)), borderValue=(0,))
    joined = cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((3, 2 * THICKEST - 1)), borderValue=(0,))
    height, merits = len(strokes), []
    for left, top, wide, tall, area in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        line = slice(max(top - 1, 0), top + tall + 1), slice(left, left + wide)
        # Letters make the brightness vary along a line, as a rule or the edge of a box does not.
        is_lettered = np.abs(np.diff(strokes[line].astype(int))).sum() / wide > LEAST_CONTRAST / 2
        if is_lettered and wide >= 2.5 * tall and tall <= 0.2 * height:
            size, contrast = (area / wide) ** 2 / tall, strokes[line][clear[line]].mean()
            merits.append((size * contrast**0.5 * wide**0.25 * (1.25 - top / height) ** 2, line))
    return [line for _, line in sorted(merits, key=lambda pair: -pair[0])]


def shows(strokes: Array, other: Array, line: Line) -> bool:
    """Whether a line of `other` is among these strokes, in its place or moved, and the same along all its length."""
    import cv2

    wanted = other[line]
    _, best, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(strokes, wanted, cv2.TM_CCOEFF_NORMED))
    return best > SAME and _loss(wanted, strokes[top : top + len(wanted), left : left + wanted.shape[1]]) < 0.6


def only_adds(strokes: Array, before: Array) -> bool:
    """Whether all that was on the slide before is still there, as when a bullet appears."""
    import cv2

    lost = cv2.subtract(before, cv2.dilate(strokes, np.ones((3, 3)))) > LEAST_CONTRAST
    return bool(lost.sum() < 0.02 * (before > LEAST_CONTRAST).sum())


def _loss(line: Array, other: Array) -> float:
    """The difference where it is greatest, a letter at a time, since one new word or digit makes another heading."""
    parts = np.abs(line.astype(int) - other), line
    lost, held = (np.convolve(part.mean(axis=0), np.ones(8), "same").max() for part in parts)
    return float(lost / held)
