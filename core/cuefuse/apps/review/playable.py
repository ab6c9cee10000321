"""Whether browsers play a media file as it is, and an MP4 copy on the same clock for when they do not."""

import heapq
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import replacing
from cuefuse.base.progress import task
from cuefuse.io.media.demuxer import Demuxer
from cuefuse.io.media.file import Media
from cuefuse.plugin.streams import Frame, Frames, Sound, SoundBlock

CONTAINERS = {"mov", "matroska", "mp3", "wav", "flac", "ogg"}
PICTURE_CODECS = {"h264", "vp8", "vp9", "av1"}
SOUND_CODECS = {"aac", "mp3", "opus", "vorbis", "flac", "pcm_s16le", "pcm_s24le", "pcm_f32le"}
PIXEL_FORMATS = {"yuv420p", "yuvj420p"}
SAME_CLOCK = 0.1
"""Browsers count from a file's first timestamp only when it is about zero."""

COPY_WIDTH, COPY_FRAME_RATE, COPY_SOUND_RATE = 640, 30, 32_000
TICKS = 90_000

Packets = Iterator[tuple[float, "av.Packet[Any]"]]


def is_playable(media: Media) -> bool:
    with media.open() as source:
        sound = source.sound
        plays_sound = not sound or (
            sound.codec_context.codec.canonical_name in SOUND_CODECS
            and (media.mix().tracks, media.mix().channel) == ((0,), "both")  # which is what a browser plays
        )
        plays_picture = not source.picture or _picture_codec(source) in PICTURE_CODECS
        is_known = source.container.format.name.partition(",")[0] in CONTAINERS
        return is_known and plays_sound and plays_picture and abs(source.origin) < SAME_CLOCK


def write_playable(media: Media, path: Path) -> None:
    """H.264 pictures are copied as they are, and any others are made small."""
    with replacing(path) as scratch, task("Playable copy", media.probe().duration) as reached:
        try:
            _write(media, scratch, reached, may_copy_pictures=True)
        except av.FFmpegError:  # such as damaged timestamps, which MP4 does not take
            try:
                _write(media, scratch, reached, may_copy_pictures=False)
            except av.FFmpegError as error:
                raise CuefuseError(f"{media.path}: no playable copy can be made: {error.strerror}.") from error


def _picture_codec(source: Demuxer) -> str | None:
    context = source.picture.codec_context if source.picture else None
    return context.codec.canonical_name if context and context.pix_fmt in PIXEL_FORMATS else None


def _write(media: Media, path: Path, reached: Callable[[float], None], *, may_copy_pictures: bool) -> None:
    with media.open() as source, av.open(str(path), "w", format="mp4") as output:
        streams = []
        if may_copy_pictures and _picture_codec(source) == "h264":
            streams.append(_copied_pictures(source, output))
        elif source.picture:
            streams.append(_encoded_pictures(media, output))
        if source.sound:
            streams.append(_encoded_sound(media, output))
        # Merging takes a first packet from each, so every stream is set up before anything is written.
        for time, packet in heapq.merge(*streams, key=lambda timed: timed[0]):
            output.mux(packet)
            reached(time)


def _copied_pictures(source: Demuxer, output: OutputContainer) -> Packets:
    assert source.picture
    stream = output.add_stream_from_template(source.picture)
    has_begun = False
    for time, packet in source.packets([source.picture]):
        if has_begun := has_begun or packet.is_keyframe:
            packet.stream = stream
            yield time, packet


def _encoded_pictures(media: Media, output: OutputContainer) -> Packets:
    stream, time = None, 0.0
    for (frame,) in media.stream([Frames(width=COPY_WIDTH, rate=COPY_FRAME_RATE)]):
        assert isinstance(frame, Frame)
        if stream is None:
            options = {"preset": "ultrafast", "crf": "28", "g": "50"}
            stream = output.add_stream("libx264", COPY_FRAME_RATE, options=options, time_base=Fraction(1, TICKS))
            encoder = stream.codec_context
            encoder.width, encoder.height, encoder.pix_fmt = COPY_WIDTH, max(len(frame.pixels) // 2 * 2, 2), "yuv420p"
        picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(frame.pixels), format="rgb24")
        picture.pts, picture.time_base = round(frame.time * TICKS), Fraction(1, TICKS)
        time = frame.time
        yield from ((time, packet) for packet in stream.encode(picture))
    if stream:
        yield from ((time, packet) for packet in stream.encode(None))


def _encoded_sound(media: Media, output: OutputContainer) -> Packets:
    stream = output.add_stream("aac", COPY_SOUND_RATE, layout="mono", bit_rate=64_000, options={"aac_coder": "fast"})

    def timed(frame: av.AudioFrame | None) -> Packets:
        return (((packet.pts or 0) / COPY_SOUND_RATE, packet) for packet in stream.encode(frame))

    for (block,) in media.stream([Sound(rate=COPY_SOUND_RATE)]):
        assert isinstance(block, SoundBlock)
        frame = av.AudioFrame.from_ndarray(block.samples.astype(np.float32)[None], format="fltp", layout="mono")
        frame.sample_rate, frame.pts = COPY_SOUND_RATE, round(block.start * COPY_SOUND_RATE)
        yield from timed(frame)
    yield from timed(None)
