"""Series that describe the spectrum, as raw material for users' own detectors."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Floats, Gives, Inputs, Series
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples
from cuefuse_plugins.audio.spectra import SILENT, cepstra, frequencies, power_spectra

LENGTH, HOP = 512, 160


class Timbre(Listener):
    """Measures the spectrum a hundred times a second, and keeps the averages."""

    step: float = Field(0.25, ge=0.01, le=60, description="Seconds from one row to the next, to the nearest 0.01.")

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "sound")]

    def averaged(self, inputs: Inputs, measure: Callable[[Floats], Floats], columns: Sequence[str]) -> Series:
        """`measure` maps frames of shape (n, LENGTH) to (n, columns)."""
        count = round(self.step * RATE / HOP)
        measured = map(measure, framed(samples(inputs), length=LENGTH, hop=HOP))
        # A column of ones tells how many frames are real in the first and last rows.
        counted = (np.column_stack([rows, np.ones(len(rows))]) for rows in measured)
        sums = (rows.sum(axis=-1) for rows in framed(counted, length=count, hop=count))
        return sampled((rows[:, :-1] / rows[:, -1:] for rows in sums), step=count * HOP / RATE, columns=columns)


class Mfcc(Timbre):
    """Mel-frequency cepstral coefficients: the shape of the spectrum in a few numbers."""

    name = "mfcc"
    coefficients: int = Field(13, ge=1, le=40, description="How many, counting the zeroth, which follows the level.")

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        columns = [f"mfcc{index}" for index in range(self.coefficients)]
        return {"mfcc": self.averaged(inputs, lambda frames: cepstra(power_spectra(frames), len(columns)), columns)}


class Spectrum(Timbre):
    """The spectrum's centroid, spread and roll-off in hertz, its flatness and flux, and the zero-crossing rate."""

    name = "spectrum"

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        columns = ["centroid", "spread", "rolloff", "flatness", "flux", "zero_crossings"]
        return {"spectrum": self.averaged(inputs, _shape, columns)}


def _shares(frames: Floats) -> Floats:
    magnitudes = np.sqrt(power_spectra(frames)) + SILENT
    return np.asarray(magnitudes / magnitudes.sum(axis=1, keepdims=True))


def _shape(frames: Floats) -> Floats:
    shares, hertz = _shares(frames), frequencies(LENGTH)
    centroid = shares @ hertz
    spread = np.sqrt(np.maximum(shares @ hertz**2 - centroid**2, 0))
    rolloff = hertz[np.argmax(shares.cumsum(axis=1) >= 0.85, axis=1)]
    flatness = np.exp(np.log(shares).mean(axis=1)) * len(hertz)
    flux = np.abs(_shares(frames[:, : LENGTH // 2]) - _shares(frames[:, LENGTH // 2 :])).sum(axis=1) / 2
    crossings = np.diff(np.signbit(frames), axis=1).mean(axis=1)
    return np.column_stack([centroid, spread, rolloff, flatness, flux, crossings])
