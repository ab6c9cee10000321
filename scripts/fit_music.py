"""Fit the music detector: python scripts/fit_music.py FOLDER

FOLDER holds the train_speech_* and train_music_* clips of the GTZAN music/speech set. They are also mixed with each
other and with noise, and sent through random rooms and filters, so that the network hears more than one collection.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve
from sklearn.neural_network import MLPClassifier

from cuefuse import Floats, Sound, SoundBlock
from cuefuse.io.media.file import Media
from cuefuse.toolkit.framing import RATE
from cuefuse_plugins.audio.music import MUSIC, NO_MUSIC, SPEECH_OVER_MUSIC, WEIGHTS, described

LENGTH = 10 * RATE
ROUNDS = 10
random = np.random.default_rng(0)


def clips(folder: Path, kind: str) -> list[Floats]:
    paths = [path for path in sorted(folder.glob(f"train_{kind}_*")) if path.suffix != ".csv"]
    streams = (Media(path).stream([Sound(rate=RATE)]) for path in paths)
    return [np.concatenate([b.samples for (b,) in stream if isinstance(b, SoundBlock)]) for stream in streams]


def levelled(sound: Floats, *, down: tuple[float, float] = (0, 0)) -> Floats:
    """The sound at unit level, then turned down by a random number of decibels in this range."""
    return np.asarray(sound / (sound.std() + 1e-9) * 10 ** (-random.uniform(*down) / 20))


def excerpt(among: list[Floats]) -> Floats:
    """Ten seconds of one of the clips, played a little faster or slower."""
    clip, length = among[random.integers(len(among))], int(LENGTH * random.integers(34, 47) / 40)
    start = random.integers(len(clip) - length)
    return levelled(np.fft.irfft(np.fft.rfft(clip[start : start + length]), LENGTH))


def filtered(sound: Floats, *, decibels: float) -> Floats:
    """Through a random equaliser, and sometimes a telephone."""
    hertz = np.fft.rfftfreq(LENGTH, 1 / RATE) + 1
    gains = 10 ** (np.interp(np.log(hertz), np.log(np.geomspace(50, 8000, 7)), random.normal(0, decibels, 7)) / 20)
    if random.random() < 0.3:
        gains /= (1 + (300 / hertz) ** 6) * (1 + (hertz / 3400) ** 16)
    return np.fft.irfft(np.fft.rfft(sound) * gains)


def in_a_room(sound: Floats) -> Floats:
    if random.random() < 0.5:
        return sound
    echo = random.normal(size=RATE) * 10 ** (-3 * np.linspace(0, 1, RATE) / random.uniform(0.2, 1))
    echo *= random.uniform(0.2, 1.5) / np.linalg.norm(echo)
    echo[0] = 1
    return levelled(fftconvolve(sound, echo)[:LENGTH])


def noise() -> Floats:
    """Anything from crackle and applause to wind, swelling and fading, sometimes with mains hum."""
    time, swells = np.arange(LENGTH) / RATE, random.integers(2, 40)
    grains = random.normal(size=LENGTH) * (random.random(LENGTH) < 10 ** random.uniform(-2.5, 0.5))
    envelope = np.interp(time, np.linspace(0, time[-1], swells), random.normal(0, random.random(), swells))
    sound = levelled(filtered(grains, decibels=12)) * np.exp(envelope)
    if random.random() < 0.25:
        phase = 2 * np.pi * random.choice([50, 60, 100, 120]) * time
        sound += sum(np.sin(k * phase) * random.exponential() / k for k in range(1, random.integers(2, 8)))
    return sound


def mixtures(speech: list[Floats], music: list[Floats]) -> Iterator[tuple[Floats, int]]:
    def voice() -> Floats:
        return in_a_room(excerpt(speech))

    yield voice() + levelled(noise(), down=(5, 45)), NO_MUSIC
    yield voice() + levelled(noise(), down=(5, 45)) + levelled(voice(), down=(0, 50)), NO_MUSIC
    yield excerpt(music) + levelled(noise(), down=(15, 60)), MUSIC
    yield voice() + levelled(excerpt(music), down=(3, 18)), SPEECH_OVER_MUSIC
    if random.random() < 0.25:
        yield levelled(noise()) * (random.random() < 0.8), NO_MUSIC


def main(folder: Path) -> None:
    speech, music = clips(folder, "speech"), clips(folder, "music")
    rows = [(described([clip]), kind) for kind, some in ((NO_MUSIC, speech), (MUSIC, music)) for clip in some]
    for _ in range(ROUNDS * len(speech)):
        rows += [(described([filtered(sound, decibels=6) / 20]), kind) for sound, kind in mixtures(speech, music)]
    features = np.concatenate([seconds for seconds, _ in rows])
    kinds = np.concatenate([np.full(len(seconds), kind) for seconds, kind in rows])
    mean, scale = features.mean(axis=0), features.std(axis=0)
    network = MLPClassifier((48,), alpha=0.5, learning_rate_init=0.002, tol=2e-3, random_state=0)
    network.fit((features - mean) / scale, kinds)
    hidden = network.coefs_[0] / scale[:, None]
    np.savez(
        WEIGHTS,
        hidden=hidden,
        hidden_bias=network.intercepts_[0] - mean @ hidden,
        output=network.coefs_[1],
        output_bias=network.intercepts_[1],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
