"""What each shot looks like, as histograms: columns for a detector, and the stuff of search by example."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Series, Spans, Track, Want
from cuefuse_plugins.video.stills import on_stills, shot_numbers, without_bars

HUES = ("red", "orange", "yellow", "lime", "green", "jade", "cyan", "azure", "blue", "violet", "magenta", "rose")
GREYS = ("black", "charcoal", "grey", "silver", "white")
PLACES = [f"{row}_{column}" for row in ("top", "middle", "bottom") for column in ("left", "centre", "right")]
STROKES = ("upright", "rising", "level", "falling", "smooth")


class ShotDescriptor(Extractor):
    """A Series with a row at the start of each shot: the mean over its stills, or NaN if it has none."""

    columns: ClassVar[list[str]]

    @abstractmethod
    def describe(self, pixels: Array) -> Floats:
        """A value for each column, from a small RGB picture."""

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "picture", f"the shot's {self.name}")]

    def wants(self) -> Sequence[Want]:
        return on_stills()

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        import cv2

        shots = inputs.tracks.required("shots", Spans)
        totals, counts = np.zeros((len(shots), len(self.columns))), np.zeros((len(shots), 1))
        for frame in inputs.frames():
            shot = shot_numbers(shots, np.array([frame.time]))
            totals[shot] += self.describe(
                cv2.resize(without_bars(frame.pixels), (128, 72), interpolation=cv2.INTER_AREA)
            )
            counts[shot] += 1
        means = totals / np.where(counts, counts, np.nan)
        return {self.name: Series(shots.starts, means, self.columns, examined=shots.examined)}


def _shared_bins(positions: Array, bins: int) -> Floats:
    """Each position split between its two nearest bins, which wrap, so that a slight change moves little mass."""
    gaps = np.abs(positions.reshape(-1, 1) - np.arange(bins, dtype=np.float32))
    return np.asarray(np.maximum(0, 1 - np.minimum(gaps, bins - gaps)))


class Colours(ShotDescriptor):
    """Each shot's colours: the share of its pixels in twelve hues, each dark, pale or vivid, and in five greys."""

    name = "colours"
    columns: ClassVar[list[str]] = [f"{tone}_{hue}" for tone in ("dark", "pale", "vivid") for hue in HUES] + [*GREYS]

    def describe(self, pixels: Array) -> Floats:
        import cv2

        hsv = cv2.cvtColor(pixels[::2, ::2].astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
        hue, saturation, value = hsv.reshape(-1, 3).T
        coloured = np.clip((saturation * value - 0.04) / 0.08, 0, 1)
        bright, vivid = np.clip((value - 0.3) / 0.3, 0, 1), np.clip((saturation - 0.3) / 0.3, 0, 1)
        tones = coloured * np.array([1 - bright, bright * (1 - vivid), bright * vivid])
        hues = tones @ _shared_bins(hue / 360 * len(HUES), len(HUES))
        greys = (1 - coloured) @ _shared_bins(value * (len(GREYS) - 1), len(GREYS))
        return np.asarray(np.r_[hues.ravel(), greys] / len(hue))


class Texture(ShotDescriptor):
    """Each shot's texture: in each ninth of the picture, the share of pixels on edges in four directions, or smooth."""

    name = "texture"
    columns: ClassVar[list[str]] = [f"{place}_{stroke}" for place in PLACES for stroke in STROKES]

    def describe(self, pixels: Array) -> Floats:
        import cv2

        gray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        across, down = (cv2.Sobel(gray, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
        strength = np.minimum(np.hypot(across, down) / 100, 1).reshape(-1, 1)
        edges = strength * _shared_bins(np.arctan2(down, across) % np.pi / np.pi * 4, 4)
        shares = np.hstack([edges, 1 - strength]).reshape(*gray.shape, -1)
        ninths = [
            part.mean(axis=(0, 1)) for band in np.array_split(shares, 3) for part in np.array_split(band, 3, axis=1)
        ]
        return np.asarray(np.concatenate(ninths) / len(PLACES))
