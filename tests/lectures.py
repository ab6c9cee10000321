"""Builds a small video of slides."""

import cv2
import numpy as np

from tests.synthetic import scene, write_video

FPS = 4
DECK = [
    ("Growing tomatoes", ["Full sun all day"]),
    ("Growing tomatoes", ["Full sun all day", "Water at the root"]),
    ("Compost, part 1", ["Mix green and brown", "Turn the heap weekly"]),
    ("Compost, part 2", ["Keep it damp, and under a cover", "Add no meat"]),
    ("Compost, part 2", ["Sieve it", "Spread it thinly in the spring"]),
    ("Pests", ["Slugs come at night", "Nets help"]),
]


def slide(heading, bullets, *, ground=255, ink=0, banner=False):
    pixels = np.full((270, 480, 3), ground, np.uint8)
    lines = [(heading, 70, 1.1), *((f"- {text}", 120 + 35 * n, 0.6) for n, text in enumerate(bullets))]
    for text, bottom, size in [*lines, *[("THE ALLOTMENT SOCIETY", 30, 1.1)] * banner]:
        cv2.putText(pixels, text, (25, bottom), cv2.FONT_HERSHEY_DUPLEX, size, (ink,) * 3, round(2 * size), cv2.LINE_AA)
    return pixels


def lecture(path, *, seconds=12, gop=20, inset=False, **look):
    frames = [pixels.copy() for page in DECK for pixels in [slide(*page, **look)] * seconds * FPS]
    for number, pixels in enumerate(frames if inset else []):
        pixels[-60:, -90:] = scene(number, width=90, height=60)
    return write_video(path, frames, fps=FPS, gop=gop)
