"""Decodes sound to mono blocks in which sample i lies at i / rate."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import av
import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.io.media.demuxer import Demuxer
from cuefuse.plugin.streams import Channel, SoundBlock

BLOCK_SECONDS = 10

DRIFT = 0.04
"""Timestamps jitter, so samples run on unbroken until they are this many seconds off."""
_SURROUND = {"FL": 0.5, "FR": 0.5, "FC": 0.707, "LFE": 0.0}  # ITU-R BS.775, as the mean of left and right
_REAR = 0.354
_DEAD = 1e-5
"""A channel with less than this share of the strongest one's energy carries nothing."""


def mixed(tracks: Iterable[Iterator[SoundBlock]]) -> Iterator[SoundBlock]:
    """The sum of several tracks' blocks, as far as the longest goes."""
    for blocks in itertools.zip_longest(*tracks):
        longest, *others = sorted(filter(None, blocks), key=lambda block: -len(block.samples))
        padded = (np.pad(block.samples, (0, len(longest.samples) - len(block.samples))) for block in others)
        yield replace(longest, samples=sum(padded, longest.samples))


def sound_blocks(source: Demuxer, rate: int, over: Floats | None, channel: Channel) -> Iterator[SoundBlock]:
    """Blocks from 0 to the end of the sound, or of each of the sorted, disjoint spans."""
    assert source.sound
    pieces = _without_gaps(_resampled(_seconds(source, source.sound), rate, channel), rate)
    held, position = np.empty(0, np.float32), 0  # `held` starts at sample `position`
    for start, end in [(0.0, np.inf)] if over is None else np.rint(np.maximum(over, 0) * rate):
        first = int(start)
        while first < end:
            last = int(min(first + BLOCK_SECONDS * rate, end))
            parts = [held[first - position :]]
            reach = position + len(held)
            while reach < last and (piece := next(pieces, None)) is not None:
                if reach + len(piece) > first:
                    parts.append(piece[max(first - reach, 0) :])
                reach += len(piece)
            held, position = np.concatenate(parts), first
            if not len(held):
                return
            yield SoundBlock(first / rate, held[: last - first], rate)
            first = last


def _seconds(source: Demuxer, stream: av.AudioStream) -> Iterator[tuple[float, av.AudioFrame]]:
    """The sound in frames of about a second, each with the start of the unbroken run that it belongs to."""
    fifo, form, start, samples, tick = av.AudioFifo(), None, 0.0, 0, float(stream.time_base or 0)
    for time, packet in itertools.chain(source.packets([stream]), [(0.0, None)]):
        for frame in source.decode(stream, packet, time):
            expected = start + samples / form[0] if form else 0.0
            stamp = expected if frame.pts is None else frame.pts * tick
            shape = frame.sample_rate, frame.format.name, frame.layout.name
            if shape != form or abs(stamp - expected) > DRIFT:
                if rest := fifo.read():
                    yield start, rest
                fifo, form, start, samples = av.AudioFifo(), shape, stamp, 0
            frame.pts = None
            fifo.write(frame)
            samples += frame.samples
            if fifo.samples >= frame.sample_rate and (second := fifo.read()):
                yield start, second
    if rest := fifo.read():
        yield start, rest


def _resampled(
    seconds: Iterable[tuple[float, av.AudioFrame]], rate: int, channel: Channel
) -> Iterator[tuple[int, Floats]]:
    """Mono pieces, each with the number of its first sample."""
    runs = itertools.groupby(seconds, lambda s: (s[0], s[1].sample_rate, s[1].format.name, s[1].layout.name))
    for (start, *_), run in runs:
        to_floats, to_rate = av.AudioResampler("flt", threads=1), av.AudioResampler("flt", "mono", rate, threads=1)
        mono = (_downmix(floats, channel) for _, frame in run for floats in to_floats.resample(frame))
        position = round(start * rate)
        for frame in itertools.chain(mono, [None]):
            for piece in to_rate.resample(frame):
                yield position, np.asarray(piece.to_ndarray()[0], np.float32)
                position += piece.samples


def _downmix(frame: av.AudioFrame, channel: Channel) -> av.AudioFrame:
    """One channel, to which a dead channel adds nothing and in which an inverted one does not cancel its twin."""
    names = [each.name for each in frame.layout.channels]
    samples = np.asarray(frame.to_ndarray(), np.float32).reshape(-1, len(names))
    if channel != "both" and len(names) > 1:
        samples, names = samples[:, [int(channel == "right")]], ["mono"]
    if not np.isfinite(samples).all():
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
    products = samples.T @ samples
    energy = products.diagonal()
    weights = np.array([_SURROUND.get(name, _REAR) if "FC" in names else 1 / len(names) for name in names])
    weights *= energy >= _DEAD * energy.max()
    weights /= np.clip(weights.sum(), 1e-9, 1)
    strongest = energy.argmax()
    weights[products[strongest] < -0.7 * np.sqrt(energy) * np.sqrt(energy[strongest])] *= -1
    mono = av.AudioFrame.from_ndarray((samples @ weights.astype(np.float32))[None], format="flt", layout="mono")
    mono.sample_rate = frame.sample_rate
    return mono


def _without_gaps(pieces: Iterable[tuple[int, Floats]], rate: int) -> Iterator[Floats]:
    """Samples from 0 on: silence fills a gap, and what overlaps earlier sound is dropped."""
    reach = 0
    for position, samples in pieces:
        while reach < position:
            silence = np.zeros(min(position - reach, rate), np.float32)
            reach += len(silence)
            yield silence
        fresh = samples[reach - position :]
        reach += len(fresh)
        yield fresh
