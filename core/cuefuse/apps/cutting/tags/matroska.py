"""The Matroska tags that are about the whole file. A tag's parent is its target, such as the album or the episode."""

from collections.abc import Iterator
from mmap import mmap

from cuefuse.apps.cutting.tags.chunks import Chunk, Tag, chunks, stored

_SEGMENT, _TAGS, _VOID = "18538067", "1254c367", "ec"
_TAG, _TARGETS, _SIMPLE_TAG, _NAME = "7373", "63c0", "67c8", "45a3"
_UIDS = ("63c4", "63c5", "63c6", "63c9")  # of a chapter, a track, an attachment and an edition


class MatroskaTags:
    def read(self, file: mmap) -> list[Tag]:
        tags = []
        for group in self._find(file, None, _SEGMENT, _TAGS, _TAG):
            target = b"".join(file[e.start : e.end] for e in self._find(file, group, _TARGETS))
            for tag in self._find(file, group, _SIMPLE_TAG) if self._is_global(file, group) else ():
                name = b"".join(file[e.body : e.end] for e in self._find(file, tag, _NAME))
                tags.append(Tag(name.decode(errors="replace"), file[tag.start : tag.end], target.hex()))
        return tags

    def write(self, file: mmap, tags: list[Tag]) -> None:
        old = next(self._find(file, None, _SEGMENT, _TAGS))
        targets = dict.fromkeys(tag.parent for tag in tags)
        groups = [self._element(_TAG, bytes.fromhex(target) + stored(tags, target)) for target in targets]
        groups += [file[g.start : g.end] for g in self._find(file, old, _TAG) if not self._is_global(file, g)]
        new = self._element(_TAGS, b"".join(groups))
        file[old.start : old.end] = new + self._element(_VOID, bytes(old.end - old.start - len(new) - 9))

    def _is_global(self, file: mmap, group: Chunk) -> bool:
        uids = (uid for name in _UIDS for uid in self._find(file, group, _TARGETS, name))
        return not any(int.from_bytes(file[uid.body : uid.end]) for uid in uids)

    def _find(self, file: mmap, parent: Chunk | None, name: str, *deeper: str) -> Iterator[Chunk]:
        for element in chunks(self._header, file, *((parent.body, parent.end) if parent else (0, len(file)))):
            if element.name == name:
                yield from self._find(file, element, *deeper) if deeper else [element]

    def _header(self, file: mmap, at: int) -> tuple[str, int, int]:
        middle = at + 9 - file[at].bit_length()  # each number's leading zeros give its length
        length = 9 - int.from_bytes(file[middle : middle + 1]).bit_length()
        size = int.from_bytes(file[middle : middle + length]) % 2 ** (7 * length)
        return file[at:middle].hex(), middle + length - at, middle + length - at + size

    def _element(self, name: str, body: bytes) -> bytes:
        return bytes.fromhex(name) + (1 << 56 | len(body)).to_bytes(8) + body
