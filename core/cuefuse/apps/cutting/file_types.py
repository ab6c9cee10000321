"""What each kind of file can hold, and how it holds chapters and cover art."""

import base64
import itertools
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.times import timestamp
from cuefuse.timeline.headings import tagged_heading
from cuefuse.timeline.segments import UNKNOWN, Segment, Segments

if TYPE_CHECKING:
    from av.container.core import Chapter

_ONE_BYTE = 255
_MOST_CHAPTERS = {"mp3": _ONE_BYTE, "ogg": 1000, "flac": 1000}


@dataclass(frozen=True)
class FileType:
    """`muxer` and the codecs, which are those of last resort for an exact cut, go by FFmpeg's names."""

    muxer: str
    sound_codec: str
    picture_codec: str | None = None
    holds_chapters: bool = True
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_mp4(self) -> bool:
        return self.muxer in ("mp4", "mov")

    @property
    def has_comments(self) -> bool:
        """Whether chapters go among the tags, as Vorbis comments."""
        return self.muxer in ("ogg", "flac")

    def chapter_list(self, chapters: Segments, path: Path) -> list["Chapter"]:
        if not (self.holds_chapters and chapters):
            return []
        rows = _without_gaps(chapters) if self.is_mp4 or self.has_comments else list(chapters)
        if len(rows) > (most := _MOST_CHAPTERS.get(self.muxer, len(rows))):
            raise CuefuseError(f"{path}: this kind of file holds {most} chapters, not {len(rows)}. Write a .mka file.")
        return [
            {
                "id": number,
                "start": round(row.start * 1000),
                "end": round(min(row.end, following) * 1000),
                "time_base": Fraction(1, 1000),
                "metadata": {"title": tagged_heading(row).replace("\0", "")},
            }
            for number, (row, following) in enumerate(zip(rows, [*(r.start for r in rows[1:]), inf], strict=True), 1)
        ]

    def options_for(self, chapters: list["Chapter"], id3_version: int) -> dict[str, str]:
        if self.muxer == "mp3":
            return {"id3v2_version": str(id3_version)}
        if not self.is_mp4:
            return dict(self.options)
        # Nero's copy of the chapter list counts in single bytes; QuickTime's, which is always written, does not.
        counts = [len(chapters), *(len(chapter["metadata"]["title"].encode()) for chapter in chapters)]
        flags = "+faststart" + ("+disable_chpl" if max(counts) > _ONE_BYTE else "")
        return {**self.options, "movflags": flags, "strict": "unofficial"}  # which Dolby Vision needs


_MP4, _M4A = FileType("mp4", "aac", "libx264"), FileType("mp4", "aac", options={"brand": "M4A "})
_TRANSPORT_STREAM = FileType("mpegts", "aac", "libx264", holds_chapters=False)
_OGG = FileType("ogg", "libopus")
FILE_TYPES = {
    ".mp3": FileType("mp3", "libmp3lame"),
    ".m4a": _M4A,
    ".m4b": _M4A,
    ".mp4": _MP4,
    ".m4v": _MP4,
    ".mov": FileType("mov", "aac", "libx264"),
    ".mkv": FileType("matroska", "aac", "libx264"),
    ".mka": FileType("matroska", "aac"),
    ".webm": FileType("webm", "libopus", "libvpx-vp9"),
    ".ogg": _OGG,
    ".opus": _OGG,
    ".flac": FileType("flac", "flac"),
    ".wav": FileType("wav", "pcm_s16le", holds_chapters=False, options={"rf64": "auto"}),
    ".ts": _TRANSPORT_STREAM,
}


def file_type_of(path: Path) -> FileType:
    if container := FILE_TYPES.get(path.suffix.lower()):
        return container
    raise CuefuseError(f"{path}: the name of a copy must end in one of {', '.join(FILE_TYPES)}.")


def _without_gaps(chapters: Segments) -> list[Segment]:
    """For files that store only starts or lengths, in which a gap would move or stretch its neighbours."""
    gaps = itertools.pairwise([Segment(0.0, 0.0), *chapters])
    first, *rest = Segments([*chapters, *(Segment(a.end, b.start, UNKNOWN) for a, b in gaps if b.start - a.end >= 1)])
    rows = [replace(first, start=0.0), *rest]
    return [replace(row, end=following.start) for row, following in itertools.pairwise(rows)] + rows[-1:]


def chapter_comments(chapters: list["Chapter"]) -> dict[str, str]:
    comments = {}
    for number, chapter in enumerate(chapters):
        comments[f"CHAPTER{number:03}"] = timestamp(chapter["start"] / 1000)
        comments[f"CHAPTER{number:03}NAME"] = chapter["metadata"]["title"]
    return comments


def picture_comment(image: bytes, media_type: str) -> str:
    """A front cover as the value of the Vorbis comment METADATA_BLOCK_PICTURE."""
    head = struct.pack(">2I", 3, len(media_type)) + media_type.encode() + struct.pack(">6I", 0, 0, 0, 0, 0, len(image))
    return base64.b64encode(head + image).decode()
