"""Loudness as broadcasters measure it, and silence."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Series, Spans, Want, intervals
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples, spans_of
from cuefuse_plugins.audio.spectra import decibels, frequencies, power_spectra

LENGTH, HOP = 1024, 400
STEP = HOP / RATE
K_WEIGHTING = (
    ([1.53512485958697, -2.69169618940638, 1.19839281085285], [1.0, -1.69065929318241, 0.73248077421585]),
    ([1.0, -2.0, 1.0], [1.0, -1.99004745483398, 0.99007225036621]),
)
"""The numerators and denominators of the two filters in ITU-R BS.1770, at 48 kHz."""
INAUDIBLE = -90.0


def _weights() -> Floats:
    z = np.exp(2j * np.pi * frequencies(LENGTH) / 48_000)
    response = np.prod([np.polyval(above, z) / np.polyval(below, z) for above, below in K_WEIGHTING], axis=0)
    return np.asarray(np.abs(response[:, None]) ** 2 * 10 ** (-0.691 / 10), np.float32)


class Loudness(Listener):
    """Loudness in LUFS, forty times a second: the K-weighted level of the sound mixed down to mono."""

    name = "loudness"

    def provides(self) -> Sequence[Gives]:
        return [Gives("loudness", Series, "sound", "the loudness")]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        weights = _weights()
        spectra = map(power_spectra, framed(samples(inputs), length=LENGTH, hop=HOP))
        return {"loudness": sampled((decibels(power @ weights) for power in spectra), step=STEP, columns=["lufs"])}


class Silence(Extractor):
    """Where there is next to no sound at all, as between commercials. A pause in a room is seldom silence."""

    name = "silence"
    below: float = Field(45.0, ge=6, le=120, description="Decibels under the recording's loud parts.")
    shortest: float = Field(0.1, ge=0, le=3600, description="Only longer silences count, in seconds.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("silence", Spans, "sound", "silence")]

    def wants(self) -> Sequence[Want]:
        return [Needs("loudness", Series)]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        loudness = inputs.tracks.required("loudness", Series)
        level = loudness.values[:, 0]
        audible = level[level > INAUDIBLE]
        limit = max(float(np.percentile(audible, 95)) - self.below, INAUDIBLE) if len(audible) else INAUDIBLE
        # A frame is silent only when all of it is, so the silence reaches a step beyond the first and last.
        edges = loudness.starts[intervals.runs(level <= limit) - [0, 1]] + [-STEP, STEP]
        return {"silence": spans_of(edges, "silence", duration=inputs.tracks.duration, shortest=self.shortest)}
