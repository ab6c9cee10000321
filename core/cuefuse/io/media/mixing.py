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
_OPENING, _EVERY = 15, 20
"""The first so many stretches are sampled, and then one in every so many."""
_SILENT, _BELOW_THE_LOUDEST, _ACTIVE_RANGE, _SYLLABLE_RANGE, _LOUD_RANGE = -60.0, 45.0, 15.0, 12.0, 9.0
"""In decibels."""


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
        has_choice = len(self.streams) > 1 or (not channel and any(s.channels == 2 for s in self.streams))
        self._samples = {stream.index: _Sample() for stream in self.streams if has_choice}

    def add(self, time: float, packet: Packet) -> None:
        stretch = int(time // _STRETCH)
        if self._samples and (stretch < _OPENING or not stretch % _EVERY):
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
        active = {s: level > max(floor, _peak(level) - _ACTIVE_RANGE) for s, level in levels.items()}
        main = next((stream for stream in self.streams if active[stream].any()), self.streams[0])
        mixed, unheard = [main], list[av.AudioStream]()
        for stream in self.streams:
            is_translation = len({language_of(stream), language_of(main)} - {None}) > 1
            if stream is not main and not (is_translation or stream.disposition & SIDE_SOUND):
                is_overlapping = any(_overlap(active[stream], active[other]) > 0.5 for other in mixed)
                (unheard if is_overlapping else mixed).append(stream)
        notes = []
        if main is not self.streams[0]:
            notes.append(f"sound track {number(self.streams[0])} is silent, so track {number(main)} is used")
        if unheard:
            others = " and ".join(str(number(stream)) for stream in unheard)
            notes.append(f"sound track {number(main)} is used, and {others} unheard. --sound-track chooses another")
        is_dual = not self._channel and main.channels == 2 and self._samples[main.index].is_dual_mono()
        if is_dual:
            notes.append("its two channels speak over each other, so only the left is heard. --channel chooses")
        return SoundMix(tuple(map(number, mixed)), self._channel or ("left" if is_dual else "both"), tuple(notes))


class _Sample:
    """For each stretch of one track, the levels of its frames on the left and the right, and their correlation."""

    def __init__(self) -> None:
        self.levels: dict[int, Floats] = {}
        self._correlations: dict[int, float] = {}
        self._stretch, self._frames = 0, list[av.AudioFrame]()

    def add(self, stretch: int, packet: "av.Packet[av.AudioStream]") -> None:
        if stretch != self._stretch:
            self.close()
            self._stretch = stretch
        with suppress(av.FFmpegError):  # a packet may lean on one that was skipped
            self._frames += packet.decode()

    def close(self) -> None:
        samples = np.zeros((2, _FRAME * _FRAMES), np.float32)
        with suppress(av.FFmpegError, ValueError):  # the sound changes its form within this stretch
            pieces = np.nan_to_num(np.hstack(list(_as_stereo(self._frames))))[:, : samples.shape[1]].clip(-1, 1)
            samples[:, : pieces.shape[1]] = pieces
            self.levels[self._stretch] = 10 * np.log10(samples.reshape(2, _FRAMES, _FRAME).var(axis=2) + 1e-10)
            self._correlations[self._stretch] = _correlation(*samples)
        self._frames = []

    def loudest_channel(self, stretches: list[int]) -> Floats:
        nothing = np.full((2, _FRAMES), -100.0)
        return np.array([self.levels.get(stretch, nothing).max(axis=0) for stretch in stretches]).reshape(-1, _FRAMES)

    def is_dual_mono(self) -> bool:
        """Whether, in most stretches with sound, both channels rise and fall as speech does, each in its own way."""
        votes = []
        for stretch, levels in self.levels.items():
            lows, highs = np.percentile(levels, [10, 90], axis=1)
            if highs.max() > _SILENT:
                both_speak = (highs - lows > _SYLLABLE_RANGE).all() and np.ptp(highs) < _ACTIVE_RANGE
                at_once = (levels > highs[:, None] - _LOUD_RANGE).all(axis=0).mean() > 0.1
                are_unrelated = abs(self._correlations[stretch]) < 0.3 and _correlation(*10 ** (levels / 20)) < 0.6
                votes.append(both_speak and at_once and are_unrelated)
        return sum(votes) >= max(2, len(votes) / 2)


def _as_stereo(frames: list[av.AudioFrame]) -> Iterable[Floats]:
    resampler = av.AudioResampler("fltp", "stereo", _RATE, threads=1)
    for frame in frames:
        frame.pts = None
        yield from (np.asarray(piece.to_ndarray(), np.float32) for piece in resampler.resample(frame))


def _peak(levels: Floats) -> float:
    """Not the very loudest frame, which may be a click."""
    return float(np.sort(levels, axis=None)[-5:].min(initial=0)) if levels.size else _SILENT


def _overlap(some: Array, others: Array) -> float:
    """Of the active frames of the quieter track, the share that lie within a pause's length of the other's."""
    some, others = sorted((some, others), key=np.sum)
    near = np.lib.stride_tricks.sliding_window_view(np.pad(others, ((0, 0), (5, 5))), 11, axis=1).any(axis=2)
    return float((some & near).sum() / max(some.sum(), 1))


def _correlation(some: Floats, others: Floats) -> float:
    some, others = some - some.mean(), others - others.mean()
    return float(some @ others / (np.linalg.norm(some) * np.linalg.norm(others) + 1e-12))
