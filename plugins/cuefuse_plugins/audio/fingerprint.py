"""A fingerprint of the sound that survives coding, filtering and volume, after Haitsma and Kalker (2002)."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Array, Floats, Gives, Inputs, Series
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples
from cuefuse_plugins.audio.spectra import decibels, mel_bands, power_spectra

LENGTH, HOP = 1024, 512
STEP = HOP / RATE
BITS = 24
"""As many as a float32 holds exactly."""
SPREAD = 6
"""Frames compared on each side. With fewer, a code would depend on where the frames happen to fall."""
TAPER = np.hanning(SPREAD + 2)[1:-1].astype(np.float32)
SILENT = -1
INAUDIBLE = -100.0


class Fingerprint(Listener):
    """A 24-bit code for every 32 ms, by which the same sound is known again. It is missing in silence."""

    name = "fingerprint"

    def provides(self) -> Sequence[Gives]:
        return [Gives("fingerprint", Series, "sound")]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        filters = mel_bands(LENGTH, BITS + 1, 200.0, 3600.0)
        bands = (power_spectra(frames) @ filters for frames in framed(samples(inputs), length=LENGTH, hop=HOP))
        codes = map(_codes, framed(bands, length=2 * SPREAD, hop=1))
        return {"fingerprint": sampled(codes, step=STEP, columns=["code"])}


def _codes(bands: Floats) -> Floats:
    """Each bit says whether a band grew more than the next. `bands` is power of shape (rows, bands, 2 * SPREAD)."""
    before, after = (decibels(half @ TAPER) for half in np.split(bands, 2, axis=-1))
    codes = (np.diff(after - before, axis=1) > 0) @ (1 << np.arange(BITS))
    return np.where(np.maximum(before, after).max(axis=1) > INAUDIBLE, codes, np.nan)[:, None]


def codes_of(fingerprint: Series) -> Array:
    """The codes as integers, `SILENT` where there is none."""
    return np.nan_to_num(fingerprint.values[:, 0], nan=SILENT).astype(np.int32)


def likeness(these: Array, those: Array) -> Floats:
    """Code by code: 1 for the same, about 0 for unrelated sound, and 0 where either is silent."""
    agreement = 1 - np.bitwise_count(these ^ those) * np.float32(2 / BITS)
    return np.asarray(agreement * ((these | those) >= 0))
