"""An MP4 or QuickTime file's iTunes items, user data, keyed metadata and XMP, and the end of its edit lists."""

from collections.abc import Iterator
from mmap import mmap
from pathlib import Path

from cuefuse.apps.cutting.tags.chunks import TRAILER, Chunk, Tag, chunks, stored


class Mp4Tags:
    _XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")

    def read(self, file: mmap) -> list[Tag]:
        def tags_in(parent: Chunk) -> Iterator[Tag]:
            for box in _boxes(file, parent):
                is_item_list = box.name == "meta" and b"mdir" in file[box.body : box.body + 24]
                if box.name == "udta" or box.name == "ilst" or is_item_list:
                    yield from tags_in(box)
                elif box.name != "free" and (parent.name in ("udta", "ilst") or box.name == "meta"):
                    yield Tag(box.name, file[box.start : box.end], parent.name)

        top = _boxes(file, None)
        xmp = [Tag("XMP", file[b.start : b.end], TRAILER) for b in top if file[b.body : b.body + 16] == self._XMP]
        return [tag for box in top if box.name == "moov" for tag in tags_in(box)] + xmp

    def write(self, file: mmap, tags: list[Tag]) -> None:
        [old] = _find(file, None, "moov", "udta")
        handler = _box("hdlr", bytes(8) + b"mdirappl" + bytes(9))
        items = stored(tags, "ilst") and _box("meta", bytes(4) + handler + _box("ilst", stored(tags, "ilst")))
        new = stored(tags, "moov") + _box("udta", stored(tags, "udta") + items)
        file[old.start : old.end] = new + _box("free", bytes(old.end - old.start - len(new) - 8))


def end_edit_lists(path: Path, seconds: float) -> None:
    """Hide whatever a finished file stores past this time, which FFmpeg can only be made to do at the start."""

    def shorten(box: Chunk, before: int, long_before: int, most: int) -> int:
        """Lower the length that follows so many bytes of the box, or in version 1 so many, and return it."""
        start, size = (box.body + long_before, 8) if file[box.body] else (box.body + before, 4)
        file[start : start + size] = (length := min(int.from_bytes(file[start : start + size]), most)).to_bytes(size)
        return length

    with path.open("r+b") as stream, mmap(stream.fileno(), 0) as file:
        [header] = _find(file, None, "moov", "mvhd")
        at = header.body + (20 if file[header.body] else 12)
        ticks = int(seconds * int.from_bytes(file[at : at + 4]))
        shorten(header, 16, 24, ticks)
        for track in _find(file, None, "moov", "trak", "tkhd"):
            shorten(track, 20, 28, ticks)
        for edits in _find(file, None, "moov", "trak", "edts", "elst"):
            left = ticks
            for number in range(int.from_bytes(file[edits.body + 4 : edits.body + 8])):
                left -= shorten(edits, 8 + 12 * number, 8 + 20 * number, left)


def _find(file: mmap, parent: Chunk | None, name: str, *deeper: str) -> Iterator[Chunk]:
    for box in _boxes(file, parent):
        if box.name == name:
            yield from _find(file, box, *deeper) if deeper else [box]


def _boxes(file: mmap, parent: Chunk | None) -> list[Chunk]:
    parent = parent or Chunk("", 0, 0, len(file))
    has_version = parent.name == "meta" and file[parent.body + 4 : parent.body + 8] != b"hdlr"  # not in QuickTime
    return list(chunks(_header, file, parent.body + 4 * has_version, parent.end))


def _header(file: mmap, at: int) -> tuple[str, int, int]:
    name, size = file[at + 4 : at + 8].decode("latin-1"), int.from_bytes(file[at : at + 4])
    return (name, 16, int.from_bytes(file[at + 8 : at + 16])) if size == 1 else (name, 8, size)


def _box(name: str, body: bytes) -> bytes:
    return (len(body) + 8).to_bytes(4) + name.encode() + body
