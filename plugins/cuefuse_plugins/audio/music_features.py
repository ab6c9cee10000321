"""What tells music from speech, measured once a second: held notes, filled pauses, and a pulse.

Every feature is a ratio or a correlation, so none depends on the volume, and few on the microphone.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cuefuse import Floats
from cuefuse.toolkit.framing import RATE, framed
from cuefuse_plugins.audio.spectra import SILENT, frequencies, power_spectra

LENGTH, HOP = 1024, 320
SECOND = RATE // HOP
FINE_BINS, FINE_BAND = 256, 32
"""Partials are followed up to 4 kHz, in bands of 500 Hz."""
LAGS = (2, 5, 10, 20)
"""Frames over which partials are compared. Speech has glided away after 100 ms; a note has not."""
BAND_EDGES = (40, 110, 250, 500, 1000, 2000, 4000, 7000)
RANGE = 1e-5
"""What lies 50 dB under the loudest nearby sound is left to the codec and the room, and ignored."""


def music_features(sound: Iterable[Floats]) -> Iterator[Floats]:
    """Batches of shape (seconds, features). Row i describes the sound around i + 0.5 s."""
    spectra = map(_spectra, framed(sound, length=LENGTH, hop=HOP))
    for window in framed(spectra, length=3 * SECOND, hop=SECOND, lead=SECOND):
        partials, bands = window[:, :FINE_BINS, SECOND - max(LAGS) : 2 * SECOND], window[:, FINE_BINS:]
        level = bands.sum(axis=1, keepdims=True)
        relative = bands / (level.max(axis=-1, keepdims=True) + SILENT / RANGE)
        quiet = level[:, 0, SECOND : 2 * SECOND] / (level[:, 0].mean(axis=-1, keepdims=True) + SILENT)
        yield np.column_stack([*_held_notes(partials, quiet), *_dynamics(np.log10(relative + RANGE))])


def _spectra(frames: Floats) -> Floats:
    """For each frame: how far each fine bin stands above its neighbours, then the power in each broad band."""
    power = power_spectra(frames)
    bands = np.add.reduceat(power, np.searchsorted(frequencies(LENGTH), BAND_EDGES), axis=1)[:, :-1]
    fine = np.log(power[:, : FINE_BINS + 6] + RANGE / 100 * bands.sum(axis=1, keepdims=True) + SILENT)
    around = sum(fine[:, shift : FINE_BINS + shift] for shift in range(7)) / 7
    return np.column_stack([np.clip(fine[:, 3:-3] - around, -1, 3), bands])


def _held_notes(partials: Floats, level: Floats) -> Iterator[Floats]:
    """How alike the partials are a moment apart: in all frames, and in the quiet ones between the syllables."""
    banded = partials.transpose(0, 2, 1).reshape(len(partials), -1, FINE_BINS // FINE_BAND, FINE_BAND)
    banded = banded - banded.mean(axis=-1, keepdims=True)
    norms = np.sqrt(np.einsum("stbf,stbf->stb", banded, banded))
    unit = banded / (norms[..., None] + 1)
    weights = 1 / (level + 0.05)
    weights /= weights.sum(axis=-1, keepdims=True)
    merge = np.repeat(np.eye(4, dtype=np.float32), [1, 1, 2, 4], axis=0) / [1, 1, 2, 4]
    yield norms[:, -SECOND:].mean(axis=1) @ merge
    for lag in LAGS:
        alike = np.einsum("stbf,stbf->stb", unit[:, -SECOND:], unit[:, -SECOND - lag : -lag]) @ merge
        yield alike.mean(axis=1)
        yield np.einsum("st,stb->sb", weights, alike)


def _dynamics(levels: Floats) -> Iterator[Floats]:
    """From log levels of shape (seconds, bands, frames): how deep they dip, how fast they move, how they recur."""
    ranked = np.sort(levels, axis=-1)
    low, middle, high = (ranked[..., int(share * levels.shape[-1])] for share in (0.1, 0.5, 0.9))
    yield from (high - low, high - middle, middle[:, :2])
    changes = levels[..., 2:] - levels[..., :-2]
    yield np.abs(changes).mean(axis=-1)
    yield np.mean(changes * changes * changes, axis=-1) / (changes.std(axis=-1) ** 3 + 1e-3)
    unit = changes - changes.mean(axis=-1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=-1, keepdims=True) + 1e-2
    yield np.sum(unit[:, 1:] * unit[:, :-1], axis=-1)
    recurrence = np.fft.irfft(np.abs(np.fft.rfft(unit, 256)) ** 2)[..., SECOND // 5 : 3 * SECOND // 2]
    yield from (recurrence.mean(axis=1).max(axis=-1), recurrence[:, :2].mean(axis=1).max(axis=-1))
    yield recurrence[:, -2:].mean(axis=1).max(axis=-1)
