"""Changes within a transport stream that FFmpeg misreads: of packet ids, and of AAC's sample rate."""

import bisect
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.io.media.programmes import ElementaryStream, Multiplex, ProgrammeMap, pids_of

_IGNORED = 0x1FFF
_SETTLING = 2**21
"""The bytes after a change within which each stream's packet counter is seen to jump."""
_KINDS = {2: "picture", 0x10: "picture", 0x1B: "picture", 0x24: "picture"} | dict.fromkeys(
    [4, 0x0F, 0x11, 0x81, 0x87, 0x6A, 0x7A], "sound"
)
_AAC_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000, 7350)


class SteadyIds(io.FileIO):
    """A file in which each stream keeps its first id, since FFmpeg would take a new id for another stream.

    Any other kind of file is read as it is.
    """

    def __init__(self, path: Path, layout: Multiplex) -> None:
        super().__init__(path)
        self._layout = layout
        self._positions: list[int] = []
        self._tables: list[Array] = []
        self.codec_changes: dict[int, int] = {}
        """For the id of a picture or sound that goes on in another codec, the byte at which it does."""
        first, renamed = layout.first_maps(), {}
        for number, later in _successors(layout):
            renamed[number] = self._renamings(first[number], later)
            table = np.arange(_IGNORED + 1)
            for renamings in renamed.values():
                table[list(renamings)] = list(renamings.values())
            if self._tables or any(renamed.values()):
                self._positions.append(later.position)
                self._tables.append(table)

    def _renamings(self, first: ProgrammeMap, later: ProgrammeMap) -> dict[int, int]:
        old, new, renamings = first.components(), later.components(), {}
        for fields in (("codec", "language", "pid"), ("codec", "language"), ("codec",)):
            for component in list(new):
                if match := next((o for o in old if all(getattr(o, f) == getattr(component, f) for f in fields)), None):
                    renamings[component.pid] = match.pid
                    old.remove(match)
                    new.remove(component)
        for component in old:
            if _kind(component) and _kind(component) in map(_kind, new):
                self.codec_changes.setdefault(component.pid, later.position)
        if all(pid == first_pid for pid, first_pid in renamings.items()):
            return {}
        # The tables that announce the new ids are withheld, and so is whatever the first programme did not have.
        return dict.fromkeys([0, later.pid, *(component.pid for component in new)], _IGNORED) | renamings

    def is_past_a_change(self) -> bool:
        return any(0 <= self.tell() - position < _SETTLING for position in self._positions)

    def read(self, size: int | None = -1, /) -> bytes:
        if not self._positions:
            return super().read(size)
        start, stride = self.tell(), self._layout.packet_size
        margin = start - self.seek(max(start - 2, 0))  # an id may lie across two reads
        data = np.frombuffer(super().read(-1 if size is None or size < 0 else margin + size + 2), np.uint8).copy()
        origin, runs = start - margin, self._layout.runs
        for first, stop in runs[
            max(bisect.bisect(runs, (origin, 0)) - 1, 0) : bisect.bisect(runs, (origin + len(data), 0))
        ]:
            first += -(-max(origin - first, 0) // stride) * stride
            heads = np.arange(first, min(stop, origin + len(data) - 2), stride) - origin
            pids = pids_of(data[heads[:, None] + np.arange(3)])
            tables = np.searchsorted(self._positions, origin + heads, side="right") - 1
            for number in np.unique(tables[tables >= 0]):
                pids[tables == number] = self._tables[number][pids[tables == number]]
            flags = np.where(pids == _IGNORED, 0, data[heads + 1] & 0xE0)  # a payload's start would open a stream
            data[heads + 1], data[heads + 2] = flags | pids >> 8, pids & 0xFF
        wanted = data[margin:] if size is None or size < 0 else data[margin : margin + size]
        self.seek(start + len(wanted))
        return wanted.tobytes()


def _successors(layout: Multiplex) -> Iterator[tuple[int, ProgrammeMap]]:
    """Each map, with the number of the opening programme that it carries on: its own, or one that is off the air."""
    opening = layout.first_maps()
    current = {number: number for number in sorted(opening)}
    for later in layout.maps:
        same = [number for number, now in current.items() if now == later.number]
        ended = [number for number, now in current.items() if later.listed and now not in later.listed]
        for number in (same or ended)[:1]:
            current[number] = later.number
            yield number, later


def _kind(component: ElementaryStream) -> str | None:
    return _KINDS.get(component.codec[-1])


def with_true_aac_lengths(packets: Iterator["av.Packet[Any]"]) -> Iterator["av.Packet[Any]"]:
    """Only some frames are stamped. FFmpeg times the others by the first sample rate, and not by their own headers."""
    ends: dict[int, float] = {}
    for packet in packets:
        head = bytes(memoryview(packet)[:7])
        is_adts = len(head) == 7 and head[0] == 0xFF and head[1] & 0xF6 == 0xF0 and packet.stream.type == "audio"
        if is_adts and packet.pts is not None and (rate := head[2] >> 2 & 15) < len(_AAC_RATES):
            start = ends.get(packet.stream_index, packet.pts) if packet.pos is None else packet.pts
            length = 1024 * ((head[6] & 3) + 1) * 90_000 / _AAC_RATES[rate]
            packet.pts, packet.dts, packet.duration = round(start), round(start), round(length)
            ends[packet.stream_index] = start + length
        yield packet
