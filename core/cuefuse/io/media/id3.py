"""ID3v2 tags as raw frames, which FFmpeg gives only in part."""

import re
from collections.abc import Callable, Iterable
from mmap import mmap

_UNSYNCHRONISED, _EXTENDED = 0x80, 0x40
_NEWER_NAMES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """CNT:PCNT COM:COMM GEO:GEOB IPL:IPLS MCI:MCDI PCS:PCST PIC:APIC POP:POPM RVA:RVAD SLT:SYLT TAL:TALB TBP:TBPM
        TCM:TCOM TCO:TCON TCP:TCMP TCR:TCOP TCT:TCAT TDA:TDAT TDR:TDRL TDS:TDES TEN:TENC TID:TGID TIM:TIME TKE:TKEY
        TKW:TKWD TLA:TLAN TLE:TLEN TMT:TMED TOA:TOPE TOF:TOFN TOL:TOLY TOR:TORY TOT:TOAL TP1:TPE1 TP2:TPE2 TP3:TPE3
        TP4:TPE4 TPA:TPOS TPB:TPUB TRC:TSRC TRD:TRDA TRK:TRCK TS2:TSO2 TSA:TSOA TSC:TSOC TSP:TSOP TSS:TSSE TST:TSOT
        TT1:TIT1 TT2:TIT2 TT3:TIT3 TXT:TEXT TXX:TXXX TYE:TYER UFI:UFID ULT:USLT WAF:WOAF WAR:WOAR WAS:WOAS WCM:WCOM
        WCP:WCOP WFD:WFED WPB:WPUB WXX:WXXX""",
    )
)
"""Version 2.2 has no chapters, so its frames are given as those of 2.3."""


def tag_size(data: bytes | mmap) -> int:
    """The bytes of the tag that opens `data`, or 0."""
    return 10 + _from_syncsafe(data[6:10]) if data[:3] == b"ID3" else 0


def read_frames(data: bytes | mmap) -> tuple[int, list[tuple[str, bytes]]]:
    """The version, 3 or 4, and each frame's name with its two bytes of flags and its body. A damaged tag has none."""
    if body := data[10 : tag_size(data)]:
        version, flags = data[3], data[5]
        if flags & _UNSYNCHRONISED and version < 4:
            body = body.replace(b"\xff\0", b"\xff")
        if flags & _EXTENDED:
            body = body[_from_syncsafe(body[:4]) if version == 4 else 4 + int.from_bytes(body[:4]) :]
        # Some programs write the sizes of version 3 in version 4.
        frames = (version == 4 and _split(body, 4, _from_syncsafe)) or _split(body, min(version + 1, 4), int.from_bytes)
        if version == 2:
            return 3, [_upgraded(name, rest) for name, rest in frames]
        if flags & _UNSYNCHRONISED and version == 4:  # here each frame has to say so itself
            frames = [(name, rest[:1] + bytes([rest[1] | 2]) + rest[2:]) for name, rest in frames]
        return version, frames
    return 3, []


def _split(body: bytes, width: int, size_of: Callable[[bytes], int]) -> list[tuple[str, bytes]]:
    frames, at = [], 0
    while body[at : at + width].strip(b"\0"):
        name, start = body[at : at + width], at + 2 * width
        at = start + size_of(body[at + width : start]) + 2 * (width == 4)
        if at > len(body) or not re.fullmatch(rb"[A-Z0-9]{3,4}[ \0]?", name):
            return []
        frames.append((name.decode(), body[start:at]))
    return frames


def _upgraded(name: str, body: bytes) -> tuple[str, bytes]:
    if name == "PIC":
        body = body[:1] + b"image/" + body[1:4].lower().replace(b"jpg", b"jpeg") + b"\0" + body[4:]
    return _NEWER_NAMES.get(name, f"X{name}"), b"\0\0" + body  # X opens the names of experimental frames


def unlisted_chapters(data: bytes | mmap) -> list[bool]:
    """For each chapter in order, whether the tables of contents leave it out, as when it only shows an image."""
    frames = [(name, rest[2:].partition(b"\0")) for name, rest in read_frames(data)[1]]
    chapters = [identifier for name, (identifier, _, _) in frames if name == "CHAP"]
    tables = [body for name, (_, _, body) in frames if name == "CTOC" and len(body) > 2]
    listed = {entry for body in tables for entry in body[2:].split(b"\0")[: body[1]]}
    return [identifier not in listed and not listed.isdisjoint(chapters) for identifier in chapters]


def tag_of(version: int, frames: Iterable[tuple[str, bytes]], size: int = 0) -> bytes:
    """A tag of these frames, padded to `size` bytes."""
    size_bytes = _to_syncsafe if version == 4 else lambda count: count.to_bytes(4)
    body = b"".join(name.encode() + size_bytes(len(rest) - 2) + rest for name, rest in frames).ljust(size - 10, b"\0")
    return b"ID3" + bytes([version, 0, 0]) + _to_syncsafe(len(body)) + body


def _from_syncsafe(data: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(reversed(data)))


def _to_syncsafe(number: int) -> bytes:
    return bytes(number >> shift & 0x7F for shift in (21, 14, 7, 0))
