"""Where the picture moves, and how: what single frames cannot tell."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from cuefuse import Array, Extractor, Floats, Frames, Gives, Inputs, Series, Track, Want

LOOKS = 5
"""Frames a second."""
SIZE, GRID = (96, 64), (4, 4)
CELLS = [f"{what}_{row}_{column}" for row in range(4) for column in range(4) for what in ("across", "down", "change")]
STILL = 0.02
"""Added before the logarithm, so that the noise of a still picture counts for little."""


class Movement(Extractor):
    """The logarithms of the camera's motion and, in each sixteenth of the picture, of other motion and of change."""

    name = "movement"

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "picture", "the movement in the picture")]

    def wants(self) -> Sequence[Want]:
        return [Frames(width=SIZE[0], colour="gray", rate=LOOKS)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        rows = {a.time: _between(a.pixels, b.pixels) for a, b in pairwise(inputs.frames())}
        return {self.name: Series(list(rows), np.array(list(rows.values())), [*CELLS, "pan", "tilt"])}


def _between(*pictures: Array) -> Floats:
    import cv2

    before, after = (cv2.resize(pixels, SIZE, interpolation=cv2.INTER_AREA) for pixels in pictures)
    flow = cv2.calcOpticalFlowFarneback(before, after, np.empty(0), 0.5, 2, 7, 2, 5, 1.1, 0)
    camera = np.median(flow, axis=(0, 1))
    amounts = np.dstack([np.abs(flow - camera), cv2.absdiff(before, after) / np.float32(20)])
    return np.asarray(
        np.log(np.r_[cv2.resize(amounts, GRID, interpolation=cv2.INTER_AREA).ravel(), abs(camera)] + STILL)
    )
