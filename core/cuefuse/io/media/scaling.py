"""Turns a decoded picture into the pixels that were asked for: upright, square, progressive and of 8 bits."""

import av
import numpy as np
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter

from cuefuse.base.arrays import Array
from cuefuse.plugin.streams import Frames

_TALLEST = 8
"""A picture is at most this many times as high as it is wide, whatever a broken header claims."""


class Scaler:
    """Gives every picture the `aspect` (width over height) that the stream starts with, even if its size changes."""

    def __init__(self, want: Frames, aspect: float) -> None:
        self._width, self._aspect = want.width, aspect
        self._format = "rgb24" if want.colour == "rgb" else "gray"
        self._scale = VideoReformatter()

    def __call__(self, picture: av.VideoFrame) -> Array:
        turns = round(picture.rotation / 90) % 4
        other = max(round(self._width * min(self._aspect if turns % 2 else 1 / self._aspect, _TALLEST)), 1)
        width, height = (other, self._width) if turns % 2 else (self._width, other)
        # Fields are blended afterwards, since some versions of swscale scale each on its own.
        rows = max(min(2 * height, picture.height), 2) if picture.interlaced_frame else height
        scaled = self._scale.reformat(
            picture,
            width,
            rows,
            self._format,
            interpolation=Interpolation.AREA,
            dst_color_range=ColorRange.JPEG,
            threads=1,
        ).to_ndarray()
        if picture.interlaced_frame:
            upper = np.minimum(np.arange(height) * rows // height, rows - 2)
            scaled = ((scaled[upper].astype(np.uint16) + scaled[upper + 1]) // 2).astype(np.uint8)
        return np.ascontiguousarray(np.rot90(scaled, turns))
