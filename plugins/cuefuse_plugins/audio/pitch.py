"""The pitch of the voice, by autocorrelation (Boersma 1993) of a spectrum with its formants flattened."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from cuefuse import Floats, Gives, Inputs, Series
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples, sliding
from cuefuse_plugins.audio.spectra import SILENT, frequencies, power_spectra

LENGTH, SIZE, HOP = 640, 1024, 320
LAG_RATE = RATE // 2
CANDIDATES = 5
# These were tuned on the FDA database.
FLATTENING = 0.6
"""The power to which the spectrum is raised, so that no formant outweighs the other harmonics."""
TAPER_UNDONE = 0.8
"""The window weakens long periods. Not quite undoing that prefers a period to its multiples."""
UNVOICED, OCTAVE_COST, VOICING_COST = 0.36, 0.5, 0.1
FAINT = 1e-3
"""A frame this much weaker than the strongest within a second is not voiced."""


def _autocorrelation(power: Floats) -> Floats:
    """Lags at `LAG_RATE`, as far as a quarter of `SIZE`, relative to lag 0."""
    lags = np.fft.irfft(power[..., : SIZE // 4 + 1])[..., : SIZE // 4]
    return np.asarray(lags / (lags[..., :1] + SILENT**2))


class Pitch(Listener):
    """The fundamental frequency in hertz, fifty times a second. It is missing where the sound is not voiced."""

    name = "pitch"
    lowest: float = Field(60.0, ge=50, le=900, description="The lowest pitch, in hertz.")
    highest: float = Field(500.0, ge=100, le=1000, description="The highest pitch, in hertz.")

    @model_validator(mode="after")
    def _spans_an_octave(self) -> Self:
        if self.highest < 2 * self.lowest:
            raise ValueError("highest must be at least twice lowest")
        return self

    def provides(self) -> Sequence[Gives]:
        return [Gives("pitch", Series, "sound", "the pitch")]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        batches = map(self._track, framed(samples(inputs), length=LENGTH, hop=HOP))
        return {"pitch": sampled(batches, step=HOP / RATE, columns=["hertz"])}

    def _track(self, frames: Floats) -> Floats:
        power = power_spectra(frames - frames.mean(axis=1, keepdims=True), size=SIZE)[:, : SIZE // 4 + 1]
        hertz = frequencies(SIZE)[: SIZE // 4 + 1]
        power *= (hertz > self.lowest * 0.8) / (1 + (hertz / 1000) ** 4)
        octaves, strengths = self._candidates(power)
        level = power.sum(axis=1)
        strengths *= (level > sliding(level, 101).max(axis=-1) * FAINT + SILENT)[:, None]
        return _steadiest(octaves, strengths)[:, None]

    def _candidates(self, power: Floats) -> tuple[Floats, Floats]:
        """The strongest periods of each frame, as log2 of hertz, and their strengths; both (frames, CANDIDATES)."""
        taper = _autocorrelation(power_spectra(np.ones(LENGTH), size=SIZE))
        first, last = int(LAG_RATE / self.highest), int(LAG_RATE / self.lowest) + 1
        match = _autocorrelation(power**FLATTENING) / np.maximum(taper, 0.1) ** TAPER_UNDONE
        match = match[:, first - 1 : last + 2]
        left, middle, right = match[:, :-2], match[:, 1:-1], match[:, 2:]
        peaks = np.where((middle > left) & (middle >= right), middle, 0)
        best = np.argpartition(-peaks, CANDIDATES - 1, axis=1)[:, :CANDIDATES]
        left, middle, right, peaks = (np.take_along_axis(lags, best, axis=1) for lags in (left, middle, right, peaks))
        shift = np.where(peaks > 0, (right - left) / np.maximum(4 * middle - 2 * left - 2 * right, 1e-6), 0)
        return np.log2(LAG_RATE / (first + best + shift)), peaks + (right - left) * shift / 4


def _steadiest(octaves: Floats, strengths: Floats) -> Floats:
    """Hertz along the best path through the candidates and an unvoiced state, by Viterbi."""
    gains = np.column_stack([strengths, np.full(len(strengths), UNVOICED)])
    costs = np.full((len(gains) - 1, CANDIDATES + 1, CANDIDATES + 1), VOICING_COST)
    costs[:, :-1, :-1] = OCTAVE_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, -1, -1] = 0
    steps = gains[1:, :, None] - costs
    totals = gains.copy()
    for frame, step in enumerate(steps):
        totals[frame + 1] = (step + totals[frame]).max(axis=1)
    path = [int(totals[-1].argmax())]
    for came_from in (steps + totals[:-1, None, :]).argmax(axis=2).tolist()[::-1]:
        path.append(came_from[path[-1]])
    return np.column_stack([2**octaves, np.full(len(gains), np.nan)])[np.arange(len(gains)), path[::-1]]
