"""Field sports, known by the pitch: a wide, even stretch of one green, with players standing on it."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Gives, Inputs, Spans, Track, Want
from cuefuse_plugins.video.stills import merged_spans, on_stills, still_stretches, without_bars

GRASS_HUES = (60.0, 150.0)
"""Degrees, from a dry outfield to artificial turf."""
CHROMA_KEY = 0.6
"""Saturation times brightness above which a green is a green screen or a graphic."""


class Sports(Extractor):
    """Finds sport played on grass, with the close-ups between its wide shots. The value is the pitch's share."""

    name = "sports"

    pitch: float = Field(0.2, ge=0.01, le=1, description="The least share of the picture that the pitch covers.")
    bridge: float = Field(
        12.0, ge=0, le=600, description="Up to this many seconds between views of the pitch are sport too."
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("sports", Spans, "picture", "a sports scene")]

    def wants(self) -> Sequence[Want]:
        return on_stills()

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        rows = [(frame.time, pitch_share(without_bars(frame.pixels))) for frame in inputs.frames()]
        times, shares = np.reshape(rows, (-1, 2)).T
        stretches, on_pitch = still_stretches(inputs.tracks.required("shots", Spans), times), shares >= self.pitch / 3
        sports = merged_spans(stretches[on_pitch], shares[on_pitch], "sports", examined=None, bridge=self.bridge)
        return {"sports": sports.take(sports.values >= self.pitch)}  # a glimpse of grass only prolongs a wide view


def pitch_share(pixels: Array) -> float:
    """The share of an RGB picture that is pitch, or 0 where nobody plays on it."""
    import cv2

    small = cv2.resize(pixels, (160, 90), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    hue, saturation, value = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2HSV))
    green = (hue >= GRASS_HUES[0]) & (hue <= GRASS_HUES[1]) & (saturation > 0.25) & (value > 0.25)
    green &= saturation * value < CHROMA_KEY
    if not green[60:].any():
        return 0.0
    # Leaves and meadows are green too, but rough and of many shades.
    even = cv2.morphologyEx(value, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 0.1
    grass = green & (np.abs(hue - np.median(hue[green])) < 15)
    pitch = grass & even
    if pitch[45:].mean() < 0.1:
        return 0.0  # the ground is in the lower half
    _, outlines = cv2.findContours(grass.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    has_players = outlines is not None and (outlines[0, :, 3] >= 0).any()  # a hole in the grass
    return float(pitch.mean()) if has_players else 0.0
