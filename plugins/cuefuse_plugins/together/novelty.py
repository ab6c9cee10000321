"""How much the sound or the look of a recording changes at each moment."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Says, Series, Want

STEP = 0.5


class Novelty(Extractor):
    """Compares the mean of some series before each moment with their mean after it."""

    reads: ClassVar[tuple[str, ...]]
    modality: ClassVar[str]
    window: float = Field(10.0, ge=1, le=600, description="The seconds compared on each side.")

    def provides(self) -> Sequence[Gives]:
        says = Says(f"the {self.modality} changes markedly", f"the {self.modality} stays much the same")
        return [Gives(self.name, Series, self.modality, f"the novelty of the {self.modality}", (says,))]

    def wants(self) -> Sequence[Want]:
        return [Needs(name, Series) for name in self.reads]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        duration = inputs.tracks.duration
        times = np.arange(self.window, duration - self.window, STEP)
        described = [series for name in self.reads if len(series := inputs.tracks.required(name, Series))]
        if not (len(times) and described):
            return {}
        change = np.sqrt(np.mean([self._squared_change(series, times, duration) for series in described], axis=0))
        examined = np.array([[times[0], times[-1] + STEP]])
        return {self.name: Series(times, change, ["deviations"], examined=examined)}

    def _squared_change(self, series: Series, times: Floats, duration: float) -> Floats:
        """In units of the recording's own variance. A row stands until the next, and an unknown one is the mean."""
        edges = np.append(series.starts, max(duration, series.starts[-1]))
        change, variance = np.zeros(len(times)), 0.0
        for values in series.values.T:
            seconds = np.diff(edges) * np.isfinite(values)
            weights = seconds / max(seconds.sum(), STEP)
            centred = np.nan_to_num(values - weights @ np.nan_to_num(values))
            total = np.r_[0, np.cumsum(centred * seconds)]
            before, now, after = (np.interp(times + side * self.window, edges, total) for side in (-1, 0, 1))
            change += ((after - 2 * now + before) / self.window) ** 2
            variance += weights @ centred**2
        return change / max(variance, 1e-6)


class SoundNovelty(Novelty):
    """How far the timbre moves across each moment, as with a new voice or room, in standard deviations."""

    name = "sound_novelty"
    reads = ("mfcc",)
    modality = "sound"


class PictureNovelty(Novelty):
    """How far colours and texture move across each moment, as with a new scene, in standard deviations."""

    name = "picture_novelty"
    reads = ("colours", "texture")
    modality = "picture"
