"""Power spectra, mel bands and cepstra of frames of sound."""

from functools import cache

import numpy as np

from cuefuse import Floats
from cuefuse.toolkit.framing import RATE

SILENT = 1e-12
"""The power that stands for none at all, where a logarithm is taken: -120 dB."""


def power_spectra(frames: Floats, *, size: int | None = None) -> Floats:
    """Shape (..., size / 2 + 1), of Hann-windowed frames padded to `size`. Each sums to its frame's mean square."""
    length = frames.shape[-1]
    window = np.hanning(length + 1)[:-1]
    window *= np.sqrt(2 / (size or length) / np.sum(window**2))
    spectra = np.fft.rfft(frames * window.astype(np.float32), size)
    return np.asarray(spectra.real**2 + spectra.imag**2)


def frequencies(size: int) -> Floats:
    """The hertz of each bin in the spectrum of `size` samples."""
    return np.fft.rfftfreq(size, 1 / RATE).astype(np.float32)


@cache
def mel_bands(size: int, count: int, lowest: float = 60.0, highest: float = 7600.0) -> Floats:
    """Triangular filters of shape (bins, count), evenly spaced on the HTK mel scale."""
    corners = np.geomspace(700 + lowest, 700 + highest, count + 2) - 700
    filters = [np.interp(frequencies(size), corners[band : band + 3], [0, 1, 0]) for band in range(count)]
    return np.array(filters, np.float32).T


def decibels(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(power + SILENT))


def cepstra(power: Floats, count: int) -> Floats:
    """The first `count` MFCCs of power spectra: the orthonormal DCT-II of 40 mel bands in decibels."""
    bands = 40
    cosines = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count))) * np.sqrt(2 / bands)
    cosines[:, 0] /= np.sqrt(2)
    return np.asarray(decibels(power @ mel_bands(2 * (power.shape[-1] - 1), bands)) @ cosines.astype(np.float32))
