"""A WAV file's INFO list, ID3 frames and other chunks, such as those of Broadcast Wave."""

import re
from mmap import mmap

from cuefuse.apps.cutting.tags.chunks import Chunk, Tag, chunks, stored
from cuefuse.apps.cutting.tags.mp3 import id3_tag, id3_tags


class WavTags:
    _NOT_TAGS = ("fmt ", "data", "fact", "ds64", "JUNK", "junk", "PAD ", "FLLR")

    def read(self, file: mmap) -> list[Tag]:
        tags = []
        for chunk in chunks(self._header, file, 12, len(file)):
            body = b"" if chunk.name in self._NOT_TAGS else file[chunk.body : chunk.end]
            if chunk.name.lower() == "id3 ":
                tags += id3_tags(body)
            elif chunk.name == "LIST" and body.startswith(b"INFO"):
                items = chunks(self._header, file, chunk.body + 4, chunk.end)
                tags += [Tag(item.name, self._whole(file, item), "INFO") for item in items]
            elif body and re.fullmatch(r"[\w ]{4}", chunk.name, re.ASCII):
                name = body[:4].decode("latin-1") if chunk.name == "LIST" else chunk.name
                tags.append(Tag(name, self._whole(file, chunk)))
        return tags

    def write(self, file: mmap, tags: list[Tag]) -> None:
        [old] = (chunk for chunk in chunks(self._header, file, 12, len(file)) if chunk.name == "LIST")
        new = stored(tags, "") + self._chunk("LIST", b"INFO" + stored(tags, "INFO"))
        if any(tag.parent.startswith("id3v") for tag in tags):
            new += self._chunk("id3 ", id3_tag(tags))
        file[old.start : old.end] = new + self._chunk("JUNK", bytes(old.end - old.start - len(new) - 8))

    def _header(self, file: mmap, at: int) -> tuple[str, int, int]:
        name, is_long = file[at : at + 4].decode("latin-1"), file[12:16] == b"ds64"
        size = int.from_bytes(file[28:36] if is_long and name == "data" else file[at + 4 : at + 8], "little")
        return name, 8, 8 + size + size % 2

    def _whole(self, file: mmap, chunk: Chunk) -> bytes:
        size = int.from_bytes(file[chunk.start + 4 : chunk.body], "little")
        return self._chunk(chunk.name, file[chunk.body : min(chunk.body + size, chunk.end)])

    def _chunk(self, name: str, body: bytes) -> bytes:
        return name.encode("latin-1") + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)
