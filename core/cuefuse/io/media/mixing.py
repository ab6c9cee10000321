"""Which sound tracks and channels to listen to, judged from a sample of each.

Voices that take turns are mixed. Voices that talk over each other throughout are translations, and one is heard.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.io.media.demuxer import SIDE_SOUND, Demuxer, Packet, language_of
from cuefuse.plugin.streams import Channel

_RATE, _FRAME, _FRAMES = 8000, 400, 40
"""A stretch of two seconds is measured in frames of 50 ms."""
_STRETCH = _FRAME * _FRAMES / _RATE
_OPENING, _SPARSEST = 8, 20
"""The first so many stretches are sampled, then every second for as long, every third, and at last one in so many."""
_SILENT, _BELOW_THE_LOUDEST, _VOICE_RANGE, _ACTIVE_RANGE = -60.0, 45.0, 35.0, 18.0
"""Decibels. A voice lies above the first, and within the others of the peak of all tracks, its own and its stretch."""
_ABOVE_NOISE, _LEAK = 5.0, 6.0
"""Decibels."""
_STEADIEST_SPEECH = 0.52
"""A quarter of the stretches of speech are less steady than this, even over music or hum. Of music they rarely are."""
_AT_ONCE = 0.3
"""Of the time in which either of two voices speaks, both do for more than this share unless they take turns."""
_PAUSE = 5
"""So many frames on each side of a sound count as part of it."""


@dataclass(frozen=True)
class SoundMix:
    """`tracks` are numbered from 0, and the main one is first. `notes` tell the user what is not heard."""

    tracks: tuple[int, ...] = ()
    channel: Channel = "both"
    notes: tuple[str, ...] = ()


class SoundSampler:
    """Give it the packets of `streams`. The user's own `track` and `channel` are not questioned."""

    def __init__(self, source: Demuxer, track: int | None, channel: Channel | None) -> None:
        self._source, self._channel = source, channel
        self.streams = source.sounds if track is None else source.sounds[:1]
        has_choice = len(self.streams) > 1 or (not channel and any(s.codec_context.channels == 2 for s in self.streams))
        self._samples = {stream.index: _Sample() for stream in self.streams if has_choice}

    def add(self, time: float, packet: Packet) -> None:
        stretch = int(time // _STRETCH)
        if self._samples and not stretch % min(1 + max(stretch, 0) // _OPENING, _SPARSEST):
            self._samples[packet.stream_index].add(stretch, packet)

    def mix(self) -> SoundMix:
        number = self._source.tracks.index
        if not self._samples:
            return SoundMix(tuple(map(number, self.streams)), self._channel or "both")
        for sample in self._samples.values():
            sample.close()
        stretches = sorted({stretch for sample in self._samples.values() for stretch in sample.levels})
        levels = {s: self._samples[s.index].loudest_channel(stretches) for s in self.streams}
        floor = max(_SILENT, max(map(_peak, levels.values())) - _BELOW_THE_LOUDEST)
        active = {stream: _active(level, floor) for stream, level in levels.items()}
        main = next((stream for stream in self.streams if active[stream].any()), self.streams[0])
        mixed, unheard = [main], list[av.AudioStream]()
        for stream in self.streams:
            if stream is main or stream.disposition & SIDE_SOUND:
                continue
            is_foreign = len({language_of(stream), language_of(main)} - {None}) > 1
            at_once = any(_sound_at_once(levels[stream], levels[other], floor) for other in mixed)
            if not at_once and active[stream if is_foreign else main].any():
                mixed.append(stream)
            elif not is_foreign:
                unheard.append(stream)
        notes = []
        if main is not self.streams[0]:
            notes.append(f"sound track {number(self.streams[0])} seems silent, so track {number(main)} is heard")
        elif len(mixed) > 1:
            notes.append(f"{len(mixed)} sound tracks take turns, and are mixed. --sound-track chooses one")
        if unheard:
            others = " and ".join(str(number(stream)) for stream in unheard)
            notes.append(f"sound track {number(main)} is used, and {others} unheard. --sound-track chooses another")
        is_dual = not self._channel and main.codec_context.channels == 2 and self._samples[main.index].is_dual_mono()
        if is_dual:
            notes.append("its two channels speak over each other, so only the left is heard. --channel chooses")
        return SoundMix(tuple(map(number, mixed)), self._channel or ("left" if is_dual else "both"), tuple(notes))


class _Sample:
    """For each stretch of one track: each side's levels and steadiness, and the correlation of the two."""

    def __init__(self) -> None:
        self.levels: dict[int, Floats] = {}
        self._correlations: dict[int, float] = {}
        self._steadiness: dict[int, list[float]] = {}
        self._stretch, self._frames = 0, list[av.AudioFrame]()

    def add(self, stretch: int, packet: "av.Packet[av.AudioStream]") -> None:
        if stretch != self._stretch:
            self.close()
            self._stretch = stretch
        with suppress(av.FFmpegError):  # a packet may lean on one that was skipped
            self._frames += packet.decode()

    def close(self) -> None:
        with suppress(av.FFmpegError, ValueError):  # the sound changes its form within this stretch
            samples = np.nan_to_num(np.hstack(list(_as_stereo(self._frames))))[:, : _FRAME * _FRAMES].clip(-1, 1)
            samples = np.pad(samples, ((0, 0), (0, _FRAME * _FRAMES - samples.shape[1])), "wrap")
            self.levels[self._stretch] = 10 * np.log10(samples.reshape(2, _FRAMES, _FRAME).var(axis=2) + 1e-10)
            self._correlations[self._stretch] = _correlation(*samples)
            self._steadiness[self._stretch] = list(map(_steadiness, samples))
        self._frames = []

    def loudest_channel(self, stretches: list[int]) -> Floats:
        nothing = np.full((2, _FRAMES), -100.0)
        return np.array([self.levels.get(stretch, nothing).max(axis=0) for stretch in stretches]).reshape(-1, _FRAMES)

    def is_dual_mono(self) -> bool:
        """Whether both channels sound like speech, at the same time and each in its own way."""
        levels = np.array(list(self.levels.values())).reshape(-1, 2, _FRAMES)
        left, right = (_active(levels[:, side], _SILENT) for side in (0, 1))
        are_unrelated = ~_rise_together(levels[:, 0], levels[:, 1]) & (np.abs([*self._correlations.values()]) < 0.5)
        at_once = (left & right)[are_unrelated]
        if at_once.sum() <= _FRAMES or _take_turns(left, right, at_once):
            return False
        steadiness = np.array(list(self._steadiness.values()))[are_unrelated][at_once.any(axis=1)]
        return bool(np.percentile(steadiness, 25, axis=0).max() < _STEADIEST_SPEECH)


def _as_stereo(frames: list[av.AudioFrame]) -> Iterable[Floats]:
    resampler = av.AudioResampler("fltp", "stereo", _RATE, threads=1)
    for frame in frames:
        frame.pts = None
        yield from (np.asarray(piece.to_ndarray(), np.float32) for piece in resampler.resample(frame))


def _steadiness(samples: Floats) -> float:
    """The cosine between a stretch's spectra and those 100 ms later: a note is held, and a syllable is not."""
    spectra = np.abs(np.fft.rfft(samples.reshape(_FRAMES, _FRAME) * np.hanning(_FRAME)))
    earlier, later = spectra[:-2].ravel(), spectra[2:].ravel()
    return float(earlier @ later / (np.linalg.norm(earlier) * np.linalg.norm(later) + 1e-12))


def _peak(levels: Floats) -> float:
    """Not the very loudest frame, which may be a click."""
    return float(np.sort(levels, axis=None)[-max(5, levels.size // 100) :].min()) if levels.size else _SILENT


def _active(levels: Floats, floor: float) -> Array:
    """The frames that stand out from the steady noise, hum or tone under them, with the short pauses between."""
    noise, peak = np.percentile(levels, [10, 100], axis=1, keepdims=True) if levels.size else (0.0, 0.0)
    loud = levels > np.maximum(noise + _ABOVE_NOISE, peak - _ACTIVE_RANGE).clip(
        max(floor, _peak(levels) - _VOICE_RANGE)
    )
    padded = np.pad(loud, ((0, 0), (_PAUSE, _PAUSE)))
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, 2 * _PAUSE + 1, axis=1).any(axis=2))


def _sound_at_once(some: Floats, others: Floats, floor: float) -> bool:
    """Of two tracks' levels. Microphones in one room each hear the other's speaker faintly, which does not count."""
    first, second, lead = _active(some, floor), _active(others, floor), some.max(axis=1) - others.max(axis=1)
    leaks = _rise_together(some, others) & (np.abs(lead) > _LEAK)
    leaks &= first[lead > 0].any() and second[lead < 0].any()  # else one is a quieter copy of the other
    return not _take_turns(first, second, (first & second)[~leaks])


def _take_turns(some: Array, others: Array, at_once: Array) -> bool:
    return bool(at_once.sum() <= _AT_ONCE * (some | others).sum())


def _rise_together(some: Floats, others: Floats) -> Array:
    return np.array(
        [_correlation(*pair) > 0.6 for pair in zip(10 ** (some / 20), 10 ** (others / 20), strict=True)], bool
    )


def _correlation(some: Floats, others: Floats) -> float:
    some, others = some - some.mean(), others - others.mean()
    return float(some @ others / (np.linalg.norm(some) * np.linalg.norm(others) + 1e-12))
