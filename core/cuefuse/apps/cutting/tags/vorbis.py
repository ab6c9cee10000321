"""Vorbis comments, in FLAC with its pictures and in Ogg."""

import itertools
import re
from collections.abc import Iterator
from mmap import mmap

from cuefuse.apps.cutting.tags.chunks import Chunk, Tag, chunks, stored
from cuefuse.io.media import id3
from cuefuse.io.media.checksum import crc32


def _comments(block: bytes) -> list[Tag]:
    """Vorbis comments, each with its length. The name of the encoder comes first."""
    tags, at = [], 4 + int.from_bytes(block[:4], "little")
    count, at = int.from_bytes(block[at : at + 4], "little"), at + 4
    tags.append(Tag("vendor", block[: at - 4], "vendor"))
    while len(tags) <= count and at < len(block):
        comment = block[at : at + 4 + int.from_bytes(block[at : at + 4], "little")]
        tags.append(Tag(comment[4:].partition(b"=")[0].decode("latin-1"), comment, "comments"))
        at += len(comment)
    return tags


def _comment_block(tags: list[Tag]) -> bytes:
    count = sum(tag.parent == "comments" for tag in tags)
    return (stored(tags, "vendor") or bytes(4)) + count.to_bytes(4, "little") + stored(tags, "comments")


class FlacTags:
    _BLOCKS = ("STREAMINFO", "PADDING", "APPLICATION", "SEEKTABLE", "VORBIS_COMMENT", "CUESHEET", "PICTURE")

    def read(self, file: mmap) -> list[Tag]:
        tags = []
        for block in self._blocks(file):
            if block.name == "VORBIS_COMMENT":
                tags += _comments(file[block.body : block.end])
            elif block.name in ("APPLICATION", "PICTURE"):
                tags.append(Tag(block.name, self._block(block.name, file[block.body : block.end])))
        return tags

    def write(self, file: mmap, tags: list[Tag]) -> None:
        first, *_, last = self._blocks(file)
        new = self._block("VORBIS_COMMENT", _comment_block(tags)) + stored(tags, "")
        padding = self._block("PADDING", bytes(last.end - first.end - len(new) - 4), is_last=True)
        file[first.end : last.end] = new + padding

    def _blocks(self, file: mmap) -> Iterator[Chunk]:
        for block in chunks(self._header, file, id3.tag_size(file) + 4, len(file)):
            yield block
            if file[block.start] & 0x80:
                return

    def _header(self, file: mmap, at: int) -> tuple[str, int, int]:
        return dict(enumerate(self._BLOCKS)).get(file[at] & 0x7F, ""), 4, 4 + int.from_bytes(file[at + 1 : at + 4])

    def _block(self, name: str, body: bytes, *, is_last: bool = False) -> bytes:
        return bytes([self._BLOCKS.index(name) | is_last << 7]) + len(body).to_bytes(3) + body


class OggTags:
    _OPENING = re.compile(rb"OpusTags|\x03vorbis|\x81theora|[\x04\x84]...", re.DOTALL)

    def read(self, file: mmap) -> list[Tag]:
        packet = b"".join(file[start:end] for _, start, end in self._second_packet(file))
        return _comments(packet[opening.end() :]) if (opening := self._OPENING.match(packet)) else []

    def write(self, file: mmap, tags: list[Tag]) -> None:
        pieces = list(self._second_packet(file))
        opening = self._OPENING.match(file[pieces[0][1] : pieces[0][2]])
        assert opening
        packet, at = opening[0] + _comment_block(tags) + b"\1" * (opening[0] == b"\x03vorbis"), 0
        for _, start, end in pieces:
            file[start:end] = packet[at : at + end - start].ljust(end - start, b"\0")
            at += end - start
        for page in {page for page, _, _ in pieces}:
            checksum = slice(page.start + 22, page.start + 26)
            file[checksum] = bytes(4)
            file[checksum] = crc32(file[page.start : page.end]).to_bytes(4, "little")

    def _second_packet(self, file: mmap) -> Iterator[tuple[Chunk, int, int]]:
        """Where each piece of the first stream's comment header lies, and in which page."""
        packets = 0
        for page in chunks(self._header, file, 0, len(file)):
            sizes = file[page.start + 27 : page.body] if page.name == file[14:18].hex() else b""
            for start, end in itertools.pairwise(itertools.accumulate(sizes, initial=page.body)):
                if packets == 1:
                    yield page, start, end
                if (packets := packets + (end - start < 255)) > 1:
                    return

    def _header(self, file: mmap, at: int) -> tuple[str, int, int]:
        head = 27 + int.from_bytes(file[at + 26 : at + 27])
        return file[at + 14 : at + 18].hex(), head, head + sum(file[at + 27 : at + head])
