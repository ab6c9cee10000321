"""Opens a media file safely, chooses its streams, and reads their packets on the recording's clock."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Discard, Disposition, Stream

from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.clock import Clock
from cuefuse.io.media.programmes import Multiplex, ProgrammeMap, read_layout
from cuefuse.io.media.transport import SteadyIds, with_true_aac_lengths
from cuefuse.timeline.segments import clock

Packet: TypeAlias = "av.Packet[Any]"

log = logging.getLogger(__name__)

RAW_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
"""For `av.open`: bytes of a tag that are not UTF-8 are read and written as surrogates, as they are from PyAV 19 on."""

_BROADCAST_GAP = 10.0  # FFmpeg's dts_delta_threshold
_FILE_GAP = 6 * 3600.0
_FAILED_READS = 100
_NOT_A_PICTURE = Disposition.attached_pic | Disposition.timed_thumbnails
SIDE_SOUND = Disposition.visual_impaired | Disposition.comment | Disposition.descriptions


class Damage:
    """Says where a file is damaged, once for each stretch however many passes meet it."""

    _STRETCH = 10.0
    _MOST = 10

    def __init__(self, path: Path) -> None:
        self.path = path
        self._places: list[float] = []

    def report(self, time: float) -> None:
        if len(self._places) < self._MOST and all(abs(time - place) > self._STRETCH for place in self._places):
            self._places.append(time)
            more = " Later damage is not listed." if len(self._places) == self._MOST else ""
            log.warning("%s: damaged near %s; what cannot be read is skipped.%s", self.path, clock(max(time, 0)), more)


class Demuxer:
    """An open file, good for one pass. `sound` and `picture` are the streams that a player would choose.

    `tracks` are all the file's sound tracks. Where it holds several programmes, `streams` are those of the sound's one.
    `sounds` are the sound tracks among them, in order of preference.
    """

    def __init__(
        self, file: SteadyIds, container: InputContainer, layout: Multiplex, sound_track: int | None, damage: Damage
    ) -> None:
        self.path, self.container, self.damage, self._file = damage.path, container, damage, file
        self.tracks = [stream for stream in container.streams.audio if stream.codec_context]
        self.sound = self._choose_sound(sound_track)
        maps = layout.first_maps() if container.format.name == "mpegts" else {}
        self.teletext = {c.pid: c.teletext for each in maps.values() for c in each.components() if c.teletext}
        """The descriptor of each teletext stream, by its id."""
        self._programmes = self._programmes_aired(maps)
        self._programme = next((n for n, own in self._programmes.items() if not self.sound or self.sound in own), 0)
        is_one_of_several = len(self._programmes) > 1 and self._programme
        self.streams = self._programmes[self._programme] if is_one_of_several else list(container.streams)
        self.origin = (container.start_time or 0) / av.time_base
        if is_one_of_several or self.teletext:  # either may run on another clock
            timed = [s for s in self.streams if _is_continuous(s) and s.start_time is not None]
            self.origin = min(((s.start_time or 0) * float(s.time_base or 0) for s in timed), default=self.origin)
        others = [s for s in self.tracks if s in self.streams and s.codec_context.channels and s is not self.sound]
        self.sounds = [*filter(None, [self.sound]), *sorted(others, key=_sound_merit, reverse=True)]
        pictures = [s for s in container.streams.video if s.codec_context and not s.disposition & _NOT_A_PICTURE]
        pictures = [stream for stream in pictures if stream in self.streams]
        self.picture = max(pictures, key=_picture_merit, default=None)
        if container.format.name == "tty" or not (self.sound or self.picture):  # FFmpeg would draw a text file
            raise CuefuseError(f"{self.path}: holds no sound or picture that can be decoded.")

    def _programmes_aired(self, maps: dict[int, ProgrammeMap]) -> dict[int, list[Stream]]:
        """Each one's streams. A recording of one channel often lists the others of its multiplex too."""
        pids = {number: {component.pid for component in each.components()} for number, each in sorted(maps.items())}
        streams = {number: [s for s in self.container.streams if s.id in own] for number, own in pids.items()}
        return {number: own for number, own in streams.items() if any(s.start_time is not None for s in own)}

    def _choose_sound(self, number: int | None) -> av.AudioStream | None:
        if number is None:
            return max(self.tracks, key=_sound_merit, default=None)
        if not 0 <= number < len(self.tracks):
            raise CuefuseError(f"{self.path}: has no sound track {number}. It has {len(self.tracks)}, counted from 0.")
        return self.tracks[number]

    def notes(self) -> list[str]:
        """What the user should know about the parts of a transport stream that are not read."""
        notes = []
        if len(self._programmes) > 1:
            choice = f"only number {self._programme} is read. --sound-track chooses another, by its sound"
            notes.append(f"it holds {len(self._programmes)} programmes, and {choice}")
        for name, stream in (("sound", self.sound), ("picture", self.picture)):
            if stream and (position := self._file.codec_changes.get(stream.id)):
                advice = "Split the file there, and give the parts"
                notes.append(f"the {name} changes codec at byte {position}, and cannot be read from there on. {advice}")
        return notes

    def packets(self, streams: Sequence[Stream]) -> Iterator[tuple[float, Packet]]:
        """These streams' packets in file order, restamped so that 0 is the start, each with its time in seconds."""
        wanted = {stream.index for stream in streams}
        continuous = list(filter(_is_continuous, self.streams))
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
        is_transport = self.container.format.name == "mpegts"
        for packet in with_true_aac_lengths(self._read(ends)) if is_transport else self._read(ends):
            index, pts, dts = packet.stream_index, packet.pts, packet.dts
            tick = ticks[index]
            duration = (packet.duration or 0) * tick
            if index not in clocks:
                offset = shared.latest_offset
                if packet.stream.id in self.teletext and pts is not None and not shared.is_near(pts * tick + offset):
                    offset = shared.playhead - pts * tick  # some broadcasters stamp teletext by another clock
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
                if packet.is_corrupt and not self._file.is_past_a_change():
                    self.damage.report(time)
                yield time, packet

    def picture_packets(self) -> Iterator[Packet]:
        """From where the file stands, as they are stamped. The survey has told of any damage."""
        for stream in self.container.streams:
            stream.discard = Discard.default if stream is self.picture else Discard.all
        return (packet for packet in self._read({}) if packet.stream is self.picture)

    def _read(self, ends: dict[int, float]) -> Iterator[Packet]:
        failures = 0
        while failures < _FAILED_READS:
            try:
                for packet in self.container.demux():
                    if packet.size:
                        failures = 0
                        yield packet
                return
            except IndexError:  # PyAV's, at the end of a file in which a stream appeared after the start
                return
            except av.FFmpegError:
                failures += 1
                if ends:
                    self.damage.report(max(ends.values()))

    def decode(self, stream: av.AudioStream | av.VideoStream, packet: "Packet | None", time: float) -> list[Any]:
        """The frames that this packet completes, none if it is damaged. None drains the decoder."""
        try:
            return stream.codec_context.decode(packet)
        except av.FFmpegError:
            self.damage.report(time)
            return []


def _is_continuous(stream: Stream) -> bool:
    return stream.type in ("audio", "video")


def _sound_merit(sound: av.AudioStream) -> tuple[bool, bool, bool]:
    return sound.codec_context.channels > 0, is_default(sound), not sound.disposition & SIDE_SOUND


def _picture_merit(picture: av.VideoStream) -> tuple[bool, bool, int]:
    return picture.codec_context.width > 0, is_default(picture), picture.codec_context.width


def language_of(stream: Stream | None) -> str | None:
    return stream.language if stream and stream.language != "und" else None


def is_default(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.default)


@lru_cache(maxsize=16)
def _layout(path: Path, size: int, changed: int) -> Multiplex:
    """Finding it takes a pass of its own, so it is kept while the file stays as it is."""
    with path.open("rb") as file:
        return read_layout(file)


@contextmanager
def open_demuxer(path: Path, *, sound_track: int | None = None, damage: Damage | None = None) -> Iterator[Demuxer]:
    """FFmpeg gets an open file and no protocols, so no name is parsed and a playlist can open nothing else."""
    if not path.is_file():
        raise CuefuseError(f"{path}: {'not a file' if path.exists() else 'no such file'}.")
    if not path.stat().st_size:
        raise CuefuseError(f"{path}: the file is empty.")
    with ExitStack() as stack:
        try:
            layout = _layout(path.absolute(), path.stat().st_size, path.stat().st_mtime_ns)
            file = stack.enter_context(SteadyIds(path, layout))
            # FFmpeg would move teletext to the time of the last clock reference, which may be seconds early.
            options = {"protocol_whitelist": "none"} | ({"fix_teletext_pts": "0"} if layout.packet_size else {})
            container = av.open(file, "r", container_options=options, **RAW_TAGS)
        except av.FFmpegError as error:
            raise CuefuseError(f"{path}: not a sound or video file that can be read ({error.strerror}).") from error
        except OSError as error:
            raise CuefuseError(f"{path}: cannot be read as sound or video: {error.strerror}.") from error
        with container:
            yield Demuxer(file, container, layout, sound_track, damage or Damage(path))
