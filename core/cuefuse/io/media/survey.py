"""One pass over the packets, with little decoding: the true length, the pictures' index, the captions and the mix."""

from array import array
from dataclasses import dataclass, replace

import av
import numpy as np
from av.stream import Stream

from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.captions import CaptionCollector
from cuefuse.io.media.demuxer import Demuxer, Packet
from cuefuse.io.media.index import PictureIndex
from cuefuse.io.media.mixing import SoundMix, SoundSampler
from cuefuse.plugin.streams import Channel, MediaInfo
from cuefuse.timeline.segments import clock
from cuefuse.timeline.tracks import Text

_PROGRESSIVE = 1  # AV_FIELD_PROGRESSIVE; higher values are field orders
_KEY_TRIALS = 4


@dataclass(frozen=True, eq=False)
class Survey:
    info: MediaInfo
    pictures: PictureIndex
    captions: Text
    mix: SoundMix


def survey(source: Demuxer, sound_track: int | None, channel: Channel | None) -> Survey:
    """Headers lie about length, or leave it out, so it is taken from the last packet."""
    collector, sampler = CaptionCollector(source), SoundSampler(source, sound_track, channel)
    streams = [stream for stream in (*sampler.streams, source.picture, *collector.streams) if stream]
    ticks = {stream.index: float(stream.time_base or 0) for stream in streams}
    pictures, ends = _Indexer(source.picture), dict[Stream, float]()
    for time, packet in source.packets(streams):
        length = (packet.duration or 0) * ticks[packet.stream_index]
        if packet.stream is source.picture:
            pictures.add(time, length, packet)
            collector.add_picture(time, packet)
        elif packet.stream in sampler.streams:
            sampler.add(time, packet)
        else:
            collector.add_subtitle(time, length, packet)
        ends[packet.stream] = max(ends.get(packet.stream, 0.0), time + length)
    mix = sampler.mix()
    sounds = [source.tracks[number] for number in mix.tracks]
    has_sound = any(stream in ends for stream in sounds)
    duration = max((end for stream, end in ends.items() if stream in (*sounds, source.picture)), default=0.0)
    index, captions = pictures.index(), collector.captions().between(0, duration)
    has_picture = len(index.times) > 0
    if not (has_sound or has_picture):
        raise CuefuseError(f"{source.path}: holds no sound or picture that can be decoded.")
    rate = source.picture.guessed_rate if source.picture and has_picture else None
    tags = [source.container.metadata, *(stream.metadata for stream in source.container.streams)]
    info = MediaInfo(
        duration=round(duration, 6),
        has_sound=has_sound,
        has_picture=has_picture,
        has_captions=len(captions) > 0,
        frame_rate=float(rate) if rate else None,
        timecode=next((value for tag in tags for key, value in tag.items() if key.lower() == "timecode"), None),
        notes=[*source.notes(), *mix.notes, *_wrong_length(source, duration)],
    )
    return Survey(info, index, replace(captions, ends=np.minimum(captions.ends, duration)), mix)


def _wrong_length(source: Demuxer, duration: float) -> list[str]:
    """An MP3 file of varying bit rate needs a header, without which players reckon times from its first frames."""
    claimed = (source.container.duration or 0) / av.time_base
    is_cut_off = source.origin > 0 and claimed > duration  # only a header states an encoder's delay
    if source.container.format.name != "mp3" or is_cut_off or abs(claimed - duration) < max(1, duration / 1000):
        return []
    lengths = f"it claims to last {clock(round(claimed))} but lasts {clock(round(duration))}"
    return [f"{lengths}, so players will misplace marks. The copy that `cuefuse cut` writes has the right length"]


class _Indexer:
    def __init__(self, stream: av.VideoStream | None) -> None:
        self._times, self._sizes, self._keys, self._of_packet = array("d"), array("q"), array("b"), array("q")
        self._longest_field, self._awaits_field, self._reorders, self._stamped = 0.0, False, False, False
        self._positions, self._furthest = array("q"), -1
        self._keys_tried: list[bool] = []
        if stream is not None:
            decoder = stream.codec_context
            self._reorders = decoder.has_b_frames
            if decoder.name == "h264" and decoder.field_order > _PROGRESSIVE and decoder.framerate:
                self._longest_field = 0.75 / decoder.framerate

    def add(self, time: float, length: float, packet: Packet) -> None:
        is_field = 0 < length < self._longest_field
        if is_field and self._awaits_field and abs(time - self._times[-1] - length) < length / 2:
            self._sizes[-1] += packet.size
            self._awaits_field = False
        else:
            self._times.append(time)
            self._sizes.append(packet.size)
            self._keys.append(packet.is_keyframe)
            self._awaits_field = is_field
            if packet.is_keyframe and not is_field:
                self._try_key(packet)
        position = packet.pos or -1
        self._positions.append(position if packet.is_keyframe and position > self._furthest else -1)
        self._furthest = max(self._furthest, position)
        self._of_packet.append(len(self._times) - 1)
        self._stamped = self._stamped or (packet.pts is not None and packet.stream.container.format.name != "avi")

    def _try_key(self, packet: Packet) -> None:
        """Streams that refresh a strip at a time mark frames as keys that give no picture alone, bar the first."""
        decoder = packet.stream.codec_context
        if decoder.name == "h264" and not any(self._keys_tried[1:]) and len(self._keys_tried) < _KEY_TRIALS:
            try:
                self._keys_tried.append(bool(decoder.decode(packet) + decoder.decode(None)))
            except av.FFmpegError:
                self._keys_tried.append(False)
            decoder.flush_buffers()

    def index(self) -> PictureIndex:
        times, keys = np.array(self._times), np.array(self._keys, bool)
        if self._keys_tried[1:] and not any(self._keys_tried[1:]):
            keys[keys.argmax() + 1 :] = False
        keys[:1] |= not keys.any()
        stamped = self._stamped or not self._reorders
        sizes, of_packet, positions = map(np.array, (self._sizes, self._of_packet, self._positions))
        return PictureIndex(times if stamped else np.sort(times), sizes, keys, of_packet, positions, stamped)
