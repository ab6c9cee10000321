"""Writes one stream into a copy: packet by packet, or encoded again for an exact cut."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer
from av.stream import Stream

from cuefuse.apps.cutting.edit_list import EditList
from cuefuse.base.arrays import Floats
from cuefuse.io.media.demuxer import Packet
from cuefuse.io.media.sound import DRIFT

_ROUNDING = 1e-3
_PICTURE_TICK = Fraction(1, 90_000)
_QUALITY = {"libx264": {"crf": "18", "preset": "veryfast"}, "libvpx-vp9": {"crf": "24", "b": "0", "cpu-used": "5"}}
_INTERLACED = 2  # AV_FIELD_TT, the first of the field orders
_BITS_A_CHANNEL = 64_000
_ENCODERS = ("libmp3lame", "libopus", "aac", "ac3", "eac3", "mp2", "flac", "alac")
PLAIN_SAMPLES = ("pcm_s", "pcm_f")


class PacketCopier:
    """What comes after `duration`, such as the tail of a second sound track, goes with the last moment."""

    def __init__(self, source: Stream, stream: Stream, edit: EditList, duration: float) -> None:
        self._last_moment = duration - _ROUNDING
        self.stream = stream
        self._edit, self._kind, self._tick = edit, source.type, float(source.time_base or 0)
        self._delay = source.codec_context.reorder_depth if isinstance(source, av.VideoStream) else 0
        self._last_dts: int | None = None
        self._keyed_shift: float | None = None  # that of the last stretch in which a key frame was met

    def packets_for(self, time: float, item: Packet) -> Iterator[Packet]:
        length = (item.duration or 0) * self._tick
        moment = min(time + (_ROUNDING if self._kind == "video" else length / 2), self._last_moment)
        start = self._edit.kept[0, 0]
        # A lead-in, and an encoder's priming before the very start, are stored but not played.
        is_lead_in = moment < start + _ROUNDING and (
            start == 0 or (self._kind == "video" and moment >= self._edit.stored_from)
        )
        is_lead_out = self._kind == "video" and 0 <= moment - self._edit.kept[-1, 1] < self._edit.lead_out
        shift = self._edit.shift_at(start if is_lead_in else self._edit.kept[-1, 0] if is_lead_out else moment)
        if shift is not None and (item.is_keyframe or self._kind != "video"):
            self._keyed_shift = shift
        if self._kind == "subtitle" and length and time < self._last_moment:
            shift = 0.0 if self._edit.keeps_cues(np.array(time), np.array(time + length)) else None
            time, end = self._edit.moved([time, time + length])
            length = end - time
        elif shift != self._keyed_shift:
            return
        if shift is None:
            return
        packet = duplicate(item, self.stream)
        packet.duration = round(length / self._tick)
        pts = round((time + shift) / self._tick)
        if item.pts is not None and item.dts is not None:
            dts = pts - (item.pts - item.dts)
        elif self._last_dts is None:  # Matroska gives no decoding times for the first pictures
            dts = pts - self._delay * (packet.duration or 1)
        else:
            dts = min(pts, self._last_dts + packet.duration) if self._delay else pts
        if self._last_dts is not None:  # in the copy's own ticks, each decoding time has to be later than the last
            dts = max(dts, self._last_dts + max(round(float(self.stream.time_base or 0) / self._tick), 1))
        packet.pts, packet.dts, self._last_dts = max(pts, dts), dts, dts
        yield packet

    def flush(self) -> Iterator[Packet]:
        return iter(())


def duplicate(packet: Packet, stream: Stream) -> Packet:
    """Writing changes a packet, and one may go into two stories."""
    copy: Packet = av.Packet(packet.size)
    copy.update(bytes(packet))
    copy.stream, copy.time_base, copy.is_keyframe = stream, packet.time_base, packet.is_keyframe
    for side_data in packet.iter_sidedata():
        copy.set_sidedata(side_data)
    return copy


class PictureEncoder:
    def __init__(
        self, source: av.VideoStream, output: OutputContainer, edit: EditList, codec: str, rotation: int
    ) -> None:
        stream = output.add_stream(codec, source.guessed_rate or 25, options=dict(_QUALITY[codec]))
        assert isinstance(stream, av.VideoStream)
        decoder, encoder = source.codec_context, stream.codec_context
        encoder.width, encoder.height = (size + size % 2 for size in (decoder.width, decoder.height))
        formats = [format.name for format in encoder.codec.video_formats or ()]
        encoder.pix_fmt = decoder.pix_fmt if decoder.pix_fmt in formats else "yuv420p"
        encoder.time_base, encoder.sample_aspect_ratio = _PICTURE_TICK, source.sample_aspect_ratio or Fraction(1)
        encoder.thread_type = av.codec.context.ThreadType.AUTO
        if encoder.pix_fmt == decoder.pix_fmt:
            for name in ("color_range", "color_primaries", "color_trc", "colorspace"):
                setattr(encoder, name, getattr(decoder, name))
        if decoder.field_order >= _INTERLACED:
            encoder.flags |= av.codec.context.Flags.interlaced_dct
        if rotation:
            stream.set_display_rotation(rotation)
        self.stream, self._edit = stream, edit

    def packets_for(self, time: float, item: av.VideoFrame) -> Iterator[Packet]:
        if (shift := self._edit.shift_at(time + _ROUNDING)) is not None:
            item.pts, item.time_base = round(max(time + shift, 0) / _PICTURE_TICK), _PICTURE_TICK
            item.pict_type, item.duration = av.video.frame.PictureType.NONE, 0
            yield from self.stream.encode(item)

    def flush(self) -> Iterator[Packet]:
        yield from self.stream.encode(None)


class SoundEncoder:
    """Cuts to the sample, in the source's own codec where there is an encoder for it that the copy can hold."""

    def __init__(self, source: av.AudioStream, output: OutputContainer, edit: EditList, fallback: str) -> None:
        decoder = source.codec_context
        own = {"mp3": "libmp3lame", "opus": "libopus"}.get(name := decoder.codec.canonical_name, name)
        is_usable = own in _ENCODERS or own.startswith(PLAIN_SAMPLES)
        codec = av.Codec(own if is_usable and name in output.supported_codecs else fallback, "w")
        self._rate = decoder.rate if decoder.rate in (codec.audio_rates or [decoder.rate]) else 48_000
        channels = min(decoder.channels, 2) if codec.name == "libmp3lame" else decoder.channels
        # FFmpeg 9.1's default AAC coder can loop for ever on a sound between silences.
        options = {"aac_coder": "twoloop"} if codec.name == "aac" else {}
        stream = output.add_stream(codec.name, self._rate, layout=f"{channels}c", options=options)
        assert isinstance(stream, av.AudioStream)
        if decoder.format.name in [format.name for format in codec.audio_formats or ()]:
            stream.codec_context.format = decoder.format
        bit_rate = (codec.name == own and decoder.bit_rate) or _BITS_A_CHANNEL * channels
        stream.codec_context.bit_rate = max(bit_rate, _BITS_A_CHANNEL // 2 * channels)  # silence lowers an average
        self.stream, self._edit, self._layout = stream, edit, stream.codec_context.layout
        self._resamplers: dict[tuple[int, str, str], av.AudioResampler] = {}
        self._read, self._written = 0, 0  # samples of the source, and of the copy

    def packets_for(self, time: float, item: av.AudioFrame) -> Iterator[Packet]:
        if abs(time - self._read / self._rate) > DRIFT or not self._resamplers:
            self._read = round(time * self._rate)
        form = item.sample_rate, item.format.name, item.layout.name
        # Doubles, since a float drops the last bits of a 32-bit sample.
        resampler = self._resamplers.setdefault(form, av.AudioResampler("dbl", self._layout, self._rate))
        for frame in resampler.resample(item):
            samples = np.asarray(frame.to_ndarray(), float).reshape(frame.samples, -1)
            position = 0  # where in the copy each span starts
            for start, end in np.rint(self._edit.kept * self._rate).astype(int).tolist():
                first, last = max(start, self._read), min(end, self._read + len(samples))
                if first < last:
                    yield from self._write(position + first - start, samples[first - self._read : last - self._read])
                position += end - start
            self._read += len(samples)

    def _write(self, position: int, samples: Floats) -> Iterator[Packet]:
        while self._written < position:
            silence = np.zeros((min(position - self._written, self._rate), samples.shape[1]), float)
            yield from self._write(self._written, silence)
        if len(fresh := samples[self._written - position :]):
            frame = av.AudioFrame.from_ndarray(fresh.reshape(1, -1), "dbl", self._layout.name)
            frame.sample_rate, frame.time_base, frame.pts = self._rate, Fraction(1, self._rate), self._written
            self._written += len(fresh)
            yield from map(with_whole_delay, self.stream.encode(frame))

    def flush(self) -> Iterator[Packet]:
        yield from map(with_whole_delay, self.stream.encode(None))


StreamWriter = PacketCopier | PictureEncoder | SoundEncoder
"""Each has its `stream`, the `packets_for` the source's next packet or frame, and those that are left to `flush`."""


def with_whole_delay(packet: Packet) -> Packet:
    """FFmpeg 9 spreads an encoder's delay over packets, yet writes only the first one's share in an MP3's header."""
    is_mp3 = packet.stream.container.format.name == "mp3"
    if is_mp3 and packet.pts is not None and packet.pts < 0 and packet.has_sidedata("skip_samples"):
        skip = packet.get_sidedata("skip_samples")
        skip.update((-packet.pts).to_bytes(4, "little") + bytes(skip)[4:])
        packet.set_sidedata(skip)
    return packet
