"""The ID3v2 frames that open an MP3 file, and the APEv2 and ID3v1 tags that may end it."""

import struct
from mmap import mmap

from cuefuse.apps.cutting.tags.chunks import TRAILER, Tag
from cuefuse.io.media import id3


def id3_tags(data: bytes | mmap) -> list[Tag]:
    version, frames = id3.read_frames(data)
    return [Tag(name, rest, f"id3v{version}") for name, rest in frames]


def id3_tag(tags: list[Tag], size: int = 0) -> bytes:
    frames = [tag for tag in tags if tag.parent.startswith("id3v")]
    return id3.tag_of(int(frames[0].parent[-1]) if frames else 3, [tag[:2] for tag in frames], size)


class Mp3Tags:
    def read(self, file: mmap) -> list[Tag]:
        end = len(file) - 128 * (file[-128:-125] == b"TAG")
        size, flags = struct.unpack("<I4xI", file[end - 20 : end - 8])
        start = end - (size + 32 * (flags >> 31) if file[end - 32 : end - 24] == b"APETAGEX" else 0)
        trailers = [Tag("APEv2", file[start:end], TRAILER), Tag("ID3v1", file[end:], TRAILER)]
        return id3_tags(file) + [tag for tag in trailers if tag.data]

    def write(self, file: mmap, tags: list[Tag]) -> None:
        file[: id3.tag_size(file)] = id3_tag(tags, id3.tag_size(file))
