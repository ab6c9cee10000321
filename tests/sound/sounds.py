"""Sounds for the tests: the bulletin's voices, and tunes."""

from functools import cache

import numpy as np

import cuefuse
from cuefuse.demo import BULLETIN
from cuefuse.io.media.file import Media
from tests.synthetic import RATE, write_sound


@cache
def _bulletin():
    return np.concatenate([block.samples for (block,) in Media(BULLETIN).stream([cuefuse.Sound()])])


def spoken(start, end):
    """The presenter speaks from 0.3 to 11.1 s, and a reporter from 11.5 s. There is music from 56 to 86 s."""
    return _bulletin()[round(start * RATE) : round(end * RATE)]


def tune(seconds, seed=0, level=0.1):
    """Random chords of plucked notes, three a second."""
    random, time = np.random.default_rng(seed), np.arange(RATE // 3) / RATE
    notes = 220 * 2 ** (random.integers(0, 24, (int(seconds * 3) + 1, 3, 1, 1)) / 12)
    harmonics = np.arange(1, 6)[:, None]
    chords = (np.sin(2 * np.pi * notes * harmonics * time) / harmonics).sum(axis=(1, 2)) * np.exp(-4 * time)
    return (chords.ravel()[: round(seconds * RATE)] * level / chords.std()).astype(np.float32)


def vowel(hertz, level=0.1):
    """A buzz that follows `hertz`, which has a value for each sample."""
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    return (level * sum(np.sin(k * phase) / k for k in range(1, 12))).astype(np.float32)


def recording(folder, *parts, name="sound.wav"):
    return write_sound(folder / name, np.concatenate(parts))


def edges(track):
    return np.column_stack([track.starts, track.stops])
