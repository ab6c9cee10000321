"""Opens a media file safely, chooses its streams, and reads their packets on the recording's clock."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Discard, Disposition, Stream

from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.clock import Clock
from cuefuse.timeline.segments import clock

Packet: TypeAlias = "av.Packet[Any]"

log = logging.getLogger(__name__)

RAW_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
"""For `av.open`: bytes of a tag that are not UTF-8 are read and written as surrogates, as they are from PyAV 19 on."""

_BROADCAST_GAP = 10.0  # FFmpeg's dts_delta_threshold
_FILE_GAP = 6 * 3600.0
_FAILED_READS = 100
_NOT_A_PICTURE = Disposition.attached_pic | Disposition.timed_thumbnails
_SIDE_SOUND = Disposition.visual_impaired | Disposition.comment | Disposition.descriptions


class Damage:
    """Says where a file is damaged, once for each stretch however many passes meet it."""

    _STRETCH = 10.0
    _MOST = 10

    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: list[float] = []

    def report(self, time: float) -> None:
        if len(self._places) < self._MOST and all(abs(time - place) > self._STRETCH for place in self._places):
            self._places.append(time)
            more = " Later damage is not listed." if len(self._places) == self._MOST else ""
            log.warning("%s: damaged near %s; what cannot be read is skipped.%s", self._path, clock(max(time, 0)), more)


class Demuxer:
    """An open file, good for one pass. `sound` and `picture` are the streams that a player would choose."""

    def __init__(self, path: Path, container: InputContainer, sound_track: int | None, damage: Damage) -> None:
        self.path = path
        self.container = container
        self.damage = damage
        self.origin = (container.start_time or 0) / av.time_base
        self.sound = self._choose_sound(sound_track)
        pictures = [s for s in container.streams.video if s.codec_context and not s.disposition & _NOT_A_PICTURE]
        self.picture = max(pictures, key=lambda s: (s.width > 0, is_default(s), s.width), default=None)
        if container.format.name == "tty" or not (self.sound or self.picture):  # FFmpeg would draw a text file
            raise CuefuseError(f"{path}: holds no sound or picture that can be decoded.")

    def _choose_sound(self, number: int | None) -> av.AudioStream | None:
        tracks = [stream for stream in self.container.streams.audio if stream.codec_context]
        if number is None:
            return max(
                tracks, key=lambda s: (s.channels > 0, is_default(s), not s.disposition & _SIDE_SOUND), default=None
            )
        if not 0 <= number < len(tracks):
            raise CuefuseError(f"{self.path}: has no sound track {number}. It has {len(tracks)}, counted from 0.")
        return tracks[number]

    def packets(self, streams: Sequence[Stream]) -> Iterator[tuple[float, Packet]]:
        """These streams' packets in file order, restamped so that 0 is the start, each with its time in seconds."""
        wanted = {stream.index for stream in streams}
        continuous = [s for s in self.container.streams if s.type in ("audio", "video")]
        if Flags.ts_discont in Flags(self.container.format.flags):
            # Every pass has to meet the same jumps in the same order, so every pass reads all sound and pictures.
            shared = Clock(self.origin, longest_gap=_BROADCAST_GAP)
            clocks = {stream.index: shared for stream in continuous}
        else:
            shared = Clock(self.origin, longest_gap=_FILE_GAP)
            clocks = {s.index: Clock(self.origin, longest_gap=_FILE_GAP) for s in continuous if s.index in wanted}
        for stream in self.container.streams:
            if stream.index not in wanted and stream.index not in clocks:
                stream.discard = Discard.all
        ticks = {stream.index: float(stream.time_base or 0) for stream in self.container.streams}
        ends = dict.fromkeys(ticks, 0.0)
        for packet in self._read(ends):
            index, pts, dts = packet.stream_index, packet.pts, packet.dts
            tick = ticks[index]
            duration = (packet.duration or 0) * tick
            if index not in clocks:
                offset = shared.latest_offset
            elif dts is None:
                offset = clocks[index].latest_offset
            else:
                offset = clocks[index].offset(index, dts * tick, duration)
            if offset and tick:
                shift = round(offset / tick)
                packet.pts = pts = None if pts is None else pts + shift
                packet.dts = dts = None if dts is None else dts + shift
            stamp = dts if pts is None else pts
            time = ends[index] if stamp is None else stamp * tick
            ends[index] = time + duration
            if index in wanted:
                if packet.is_corrupt:
                    self.damage.report(time)
                yield time, packet

    def _read(self, ends: dict[int, float]) -> Iterator[Packet]:
        failures = 0
        while failures < _FAILED_READS:
            try:
                for packet in self.container.demux():
                    if packet.size:
                        failures = 0
                        yield packet
                return
            except av.FFmpegError:
                failures += 1
                self.damage.report(max(ends.values()))

    def decode(self, stream: av.AudioStream | av.VideoStream, packet: "Packet | None", time: float) -> list[Any]:
        """The frames that this packet completes, none if it is damaged. None drains the decoder."""
        try:
            return stream.codec_context.decode(packet)
        except av.FFmpegError:
            self.damage.report(time)
            return []


def is_default(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.default)


@contextmanager
def open_demuxer(path: Path, *, sound_track: int | None = None, damage: Damage | None = None) -> Iterator[Demuxer]:
    """FFmpeg gets an open file and no protocols, so no name is parsed and a playlist can open nothing else."""
    if not path.is_file():
        raise CuefuseError(f"{path}: {'not a file' if path.exists() else 'no such file'}.")
    if not path.stat().st_size:
        raise CuefuseError(f"{path}: the file is empty.")
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb", buffering=0))
            container = av.open(file, "r", container_options={"protocol_whitelist": "none"}, **RAW_TAGS)
        except av.FFmpegError as error:
            raise CuefuseError(f"{path}: not a sound or video file that can be read ({error.strerror}).") from error
        except OSError as error:
            raise CuefuseError(f"{path}: cannot be read as sound or video: {error.strerror}.") from error
        with container:
            yield Demuxer(path, container, sound_track, damage or Damage(path))
