"""A tag as it is stored, and the walk through a file that is made of named chunks."""

from collections.abc import Callable, Iterator
from mmap import mmap
from typing import NamedTuple, Protocol

TRAILER = "trailer"


class Tag(NamedTuple):
    """`parent` is the part of the file that holds it. One in the `TRAILER` goes after all else."""

    name: str
    data: bytes
    parent: str = ""


class Chunk(NamedTuple):
    name: str
    start: int
    body: int
    end: int


def chunks(header: Callable[[mmap, int], tuple[str, int, int]], file: mmap, start: int, end: int) -> Iterator[Chunk]:
    """`header` gives the name of the chunk at a position, the size of its header, and its whole size."""
    while start + 2 <= end:
        name, head, size = header(file, start)
        if size < head or start + head > end:
            return
        yield Chunk(name, start, start + head, min(start + size, end))
        start += size


def stored(tags: list[Tag], parent: str) -> bytes:
    return b"".join(tag.data for tag in tags if tag.parent == parent)


class TagFormat(Protocol):
    def read(self, file: mmap) -> list[Tag]: ...

    def write(self, file: mmap, tags: list[Tag]) -> None:
        """In place of the tags that FFmpeg wrote, which take up more room."""
