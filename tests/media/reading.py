import numpy as np

from cuefuse import Frames, Sound
from cuefuse.io.media.file import Media
from tests.synthetic import RATE


def heard(path, *, over=None, **options):
    return np.concatenate([block.samples for (block,) in Media(path, **options).stream([Sound()], over=over)])


def seen(path, *, over=None, at=None, threads=1, sound_track=None, **want):
    want = Frames(**{"width": 32} | want)
    return [
        frame for (frame,) in Media(path, sound_track=sound_track).stream([want], over=over, at=at, threads=threads)
    ]


def onsets(samples):
    """The seconds at which sound starts after silence."""
    loud = np.abs(samples[: len(samples) // 80 * 80]).reshape(-1, 80).max(axis=1) > 0.1
    return np.flatnonzero(loud & ~np.r_[False, loud[:-1]]) * 80 / RATE


def numbered(count, *, width=64, height=48):
    """Frames that show their number in binary, as eight stripes."""
    bits = np.unpackbits(np.arange(count).astype(np.uint8)[:, None], axis=1)
    return [np.tile((255 * row).repeat(width // 8)[:, None], (height, 1, 3)) for row in bits]


def number_of(frame):
    row = np.atleast_3d(frame.pixels)[2, :, 0]
    return int(np.packbits(row.reshape(8, -1).mean(axis=1) > 128)[0])
