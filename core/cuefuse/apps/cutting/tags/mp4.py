"""An MP4 or QuickTime file's iTunes items, user data, keyed metadata and XMP."""

from collections.abc import Iterator
from mmap import mmap

from cuefuse.apps.cutting.tags.chunks import TRAILER, Chunk, Tag, chunks, stored


class Mp4Tags:
    _XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")

    def read(self, file: mmap) -> list[Tag]:
        def tags_in(parent: Chunk) -> Iterator[Tag]:
            for box in self._boxes(file, parent):
                is_item_list = box.name == "meta" and b"mdir" in file[box.body : box.body + 24]
                if box.name == "udta" or box.name == "ilst" or is_item_list:
                    yield from tags_in(box)
                elif box.name != "free" and (parent.name in ("udta", "ilst") or box.name == "meta"):
                    yield Tag(box.name, file[box.start : box.end], parent.name)

        top = self._boxes(file, Chunk("", 0, 0, len(file)))
        xmp = [Tag("XMP", file[b.start : b.end], TRAILER) for b in top if file[b.body : b.body + 16] == self._XMP]
        return [tag for box in top if box.name == "moov" for tag in tags_in(box)] + xmp

    def write(self, file: mmap, tags: list[Tag]) -> None:
        [movie] = (box for box in self._boxes(file, Chunk("", 0, 0, len(file))) if box.name == "moov")
        [old] = (box for box in self._boxes(file, movie) if box.name == "udta")
        handler = self._box("hdlr", bytes(8) + b"mdirappl" + bytes(9))
        items = stored(tags, "ilst") and self._box("meta", bytes(4) + handler + self._box("ilst", stored(tags, "ilst")))
        new = stored(tags, "moov") + self._box("udta", stored(tags, "udta") + items)
        file[old.start : old.end] = new + self._box("free", bytes(old.end - old.start - len(new) - 8))

    def _boxes(self, file: mmap, parent: Chunk) -> list[Chunk]:
        has_version = parent.name == "meta" and file[parent.body + 4 : parent.body + 8] != b"hdlr"  # not in QuickTime
        return list(chunks(self._header, file, parent.body + 4 * has_version, parent.end))

    def _header(self, file: mmap, at: int) -> tuple[str, int, int]:
        name, size = file[at + 4 : at + 8].decode("latin-1"), int.from_bytes(file[at : at + 4])
        return (name, 16, int.from_bytes(file[at + 8 : at + 16])) if size == 1 else (name, 8, size)

    def _box(self, name: str, body: bytes) -> bytes:
        return (len(body) + 8).to_bytes(4) + name.encode() + body
