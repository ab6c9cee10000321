"""The programmes of an MPEG transport stream, from its tables (ISO/IEC 13818-1), of which PyAV 18 shows nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.io.media.checksum import ONES, crc32

_PACKET_SIZES = (188, 192, 204)  # plain, with Blu-ray's timestamps, and with error correction
_HEAD, _BLOCK = 2**14, 2**22
_PAT, _PMT = 0, 2
_PRIVATE, _LANGUAGE, _TELETEXT = 6, 0x0A, 0x56
_PRIVATE_CODECS = {
    0x46,
    _TELETEXT,
    0x59,
    0x6A,
    0x7A,
    0x7B,
    0x7C,
}  # descriptors: teletext, DVB subtitles, AC-3, DTS, AAC
_ONE_DECODER = {1: 2, 3: 4}  # MPEG-1 and MPEG-2, of pictures and of sound


class ElementaryStream(NamedTuple):
    """One stream of a programme. `teletext` has five bytes for each page: a language, a type and a number."""

    pid: int
    codec: tuple[int, ...]
    language: bytes
    teletext: bytes


@dataclass(frozen=True)
class ProgrammeMap:
    """The `section` of packet id `pid` that describes a programme from byte `position` on, while those `listed` air."""

    position: int
    pid: int
    section: bytes
    listed: frozenset[int]

    @property
    def number(self) -> int:
        return int.from_bytes(self.section[3:5])

    def components(self) -> list[ElementaryStream]:
        section, found = self.section[:-4], []
        at = 12 + (int.from_bytes(section[10:12]) & 0xFFF)
        while at + 5 <= len(section):
            kind, pid, start = section[at], int.from_bytes(section[at + 1 : at + 3]) & 0x1FFF, at + 5
            at = min(start + (int.from_bytes(section[at + 3 : start]) & 0xFFF), len(section))
            descriptors = {}
            while start + 2 <= at:
                descriptors[section[start]] = section[start + 2 : start + 2 + section[start + 1]]
                start += 2 + section[start + 1]
            codec = (
                _ONE_DECODER.get(kind, kind),
                *sorted(_PRIVATE_CODECS & set(descriptors) if kind == _PRIVATE else ()),
            )
            found.append(
                ElementaryStream(pid, codec, descriptors.get(_LANGUAGE, b"")[:3], descriptors.get(_TELETEXT, b""))
            )
        return found


@dataclass(frozen=True)
class Multiplex:
    """`maps` has each programme's first map and every change. `runs` are the stretches of whole packets, in bytes."""

    packet_size: int
    maps: list[ProgrammeMap]
    runs: list[tuple[int, int]]

    def first_maps(self) -> dict[int, ProgrammeMap]:
        """Of the programmes that the recording opens with, by number."""
        opening = [each for each in self.maps if each.number in self.maps[0].listed | {self.maps[0].number}]
        return {each.number: each for each in reversed(opening)}


def pids_of(packets: Array) -> Array:
    return np.asarray((packets[:, 1].astype(int) & 0x1F) << 8 | packets[:, 2])


def read_layout(file: BinaryIO) -> Multiplex:
    """It is empty for any other kind of file."""
    head = file.read(_HEAD)
    size = next((size for size in _PACKET_SIZES if _packets_in_a_row(size, 8).search(head)), 0)
    layout = Multiplex(size, [], [])
    latest: dict[int, bytes] = {}
    listed: frozenset[int] = frozenset()
    for start, packets in _runs(file, size) if size else ():
        begun = layout.runs.pop()[0] if layout.runs and layout.runs[-1][1] == start else start
        layout.runs.append((begun, start + packets.size))
        for row, pid, section in _sections(packets):
            key = -1 if section[0] == _PAT else int.from_bytes(section[3:5])
            if latest.get(key) == section or crc32(section, ONES):
                continue
            latest[key] = section
            if section[0] == _PMT:
                layout.maps.append(ProgrammeMap(start + row * size, pid, section, listed))
            else:
                listed = frozenset(int.from_bytes(section[at : at + 2]) for at in range(8, len(section) - 4, 4))
                latest = {number: known for number, known in latest.items() if number in listed | {key}}
    return layout


def _packets_in_a_row(size: int, least: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?:\x47.{%d}){%d,}" % (size - 1, least), re.DOTALL)


def _runs(file: BinaryIO, size: int) -> Iterator[tuple[int, Array]]:
    """The position and the rows of each run of packets. Damage may shift those that follow it."""
    position = 0
    while file.seek(position) == position and len(block := file.read(_BLOCK)) >= size:
        is_in_step = not block[::size].strip(b"\x47")
        found = [(0, len(block) // size * size)] if is_in_step else []
        found = found or [run.span() for run in _packets_in_a_row(size, 4).finditer(block)]
        for start, stop in found:
            yield position + start, np.frombuffer(block, np.uint8)[start:stop].reshape(-1, size)
        position += max(found[-1][1] if found else 0, len(block) - 4 * size, size)


def _sections(packets: Array) -> Iterator[tuple[int, int, bytes]]:
    """The current programme lists and maps that start in these packets, each with its row and its packet id."""
    pids, rows = pids_of(packets), np.flatnonzero(packets[:, 1] & 0x40)
    payloads = np.minimum(np.where(packets[rows, 3] & 0x20, 5 + packets[rows, 4].astype(int), 4), 187)
    starts = np.minimum(payloads + 1 + packets[rows, payloads], 187)
    is_table = packets[rows, starts] == np.where(pids[rows] == 0, _PAT, _PMT)
    for row, start in zip(rows[is_table].tolist(), starts[is_table].tolist(), strict=True):
        section = packets[row, start:188].tobytes()
        if (length := 3 + (int.from_bytes(section[1:3]) & 0x3FF)) > len(section):
            section += packets[row + 1 + np.flatnonzero(pids[row + 1 :] == pids[row])[:6], 4:188].tobytes()
        if length >= 12 and section[5:6] and section[5] & 1:
            yield row, int(pids[row]), section[:length]
