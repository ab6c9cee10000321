"""How fast someone speaks, by counting the peaks that vowels make (after de Jong and Wempe, 2009)."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Points, Series, Spans, Want, intervals
from cuefuse.toolkit.framing import RATE, Listener, cover, framed, samples, sliding
from cuefuse_plugins.audio.spectra import decibels, frequencies, power_spectra

LENGTH, HOP = 512, 160
NEAR, FAR = 4, 8
"""Frames on each side within which a peak is the highest, and within which the level must dip."""


class SoundPeaks(Listener):
    """Peaks of the level in the band of the vowels. In speech, each is a syllable."""

    name = "sound_peaks"
    dip: float = Field(3.0, gt=0, le=60, description="Decibels by which a peak stands above both its sides.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("sound_peaks", Points, "sound", "a peak in the sound")]

    def extract(self, inputs: Inputs) -> Mapping[str, Points]:
        band = ((frequencies(LENGTH) > 500) & (frequencies(LENGTH) < 3500)).astype(np.float32)
        power = (power_spectra(frames) @ band for frames in framed(samples(inputs), length=LENGTH, hop=HOP))
        flags = [np.zeros(0, bool)]
        for around in framed(power, length=2 * FAR + 1, hop=1):
            level = sliding(decibels(around).T, 3).mean(axis=-1)
            floor = np.maximum(level[:FAR].min(axis=0), level[FAR + 1 :].min(axis=0))
            flags.append((level[FAR - NEAR : FAR + NEAR + 1].argmax(axis=0) == NEAR) & (level[FAR] > floor + self.dip))
        return {"sound_peaks": Points(np.flatnonzero(np.concatenate(flags)) * HOP / RATE)}


class Rapidity(Extractor):
    """Syllables a second of speech, not counting the pauses. It is missing where hardly anything is said."""

    name = "rapidity"
    window: float = Field(5.0, ge=1, le=600, description="The seconds around each row over which it is counted.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("rapidity", Series, "sound", "the pace of speech")]

    def wants(self) -> Sequence[Want]:
        return [Needs("sound_peaks", Points), Needs("speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        speech, peaks = cover(inputs.tracks["speech"]), inputs.tracks["sound_peaks"].starts
        syllables = peaks[intervals.contains(speech, peaks)]
        times = np.arange(0.0, inputs.tracks.duration)
        starts, ends = times - self.window / 2, times + self.window / 2
        count = np.searchsorted(syllables, ends) - np.searchsorted(syllables, starts)
        spoken = intervals.covered(speech, starts, ends)
        return {"rapidity": Series(times, count / np.where(spoken >= 0.5, spoken, np.nan), ["syllables_a_second"])}
