"""Which of a source's tags apply to a copy, and which of those the copy could not hold."""

import re
from mmap import ACCESS_READ, mmap
from pathlib import Path

from av.stream import Stream

from cuefuse.apps.cutting.tags.chunks import TRAILER, Tag, TagFormat
from cuefuse.apps.cutting.tags.matroska import MatroskaTags
from cuefuse.apps.cutting.tags.mp3 import Mp3Tags
from cuefuse.apps.cutting.tags.mp4 import Mp4Tags
from cuefuse.apps.cutting.tags.vorbis import FlacTags, OggTags
from cuefuse.apps.cutting.tags.wav import WavTags
from cuefuse.io.media.demuxer import Demuxer, open_demuxer

_FORMATS: dict[str, TagFormat] = {"mp3": Mp3Tags(), "flac": FlacTags(), "ogg": OggTags(), "wav": WavTags()}
"""By FFmpeg's name for the demuxer or the muxer."""
_FORMATS |= dict.fromkeys(["mov,mp4,m4a,3gp,3g2,mj2", "mov", "mp4"], Mp4Tags())
_FORMATS |= dict.fromkeys(["matroska,webm", "matroska", "webm"], MatroskaTags())

_CHAPTERS = re.compile(r"CHAP|CTOC|chpl|CHAPTER\d+\w*|CUESHEET|cue |adtl|plst", re.IGNORECASE)
_TITLE_AND_NUMBER = re.compile(
    r"title|track(number|total)?|totaltracks|part_number|TIT2|TRCK|©nam|trkn|INAM|IPRT|ITRK|ID3v1|APEv2", re.IGNORECASE
)
_TIMES_AND_SIZES = re.compile(
    r"(duration|bps|number_of_\w+|_statistics_\w+|timecode|time_reference)(-\w+)?"
    r"|iTunSMPB|TLEN|SYLT|ETCO|MLLT|ASPI|smpl|levl|PEAK|MD5 ",
    re.IGNORECASE,
)
_MUXERS_OWN = re.compile(r"encoder|major_brand|minor_version|compatible_brands", re.IGNORECASE)
_READ_BY_FFMPEG = re.compile(
    r"T...|COMM|USLT|APIC|PRIV|ID3v1|PICTURE|I[A-Z]{3}|bext|meta|----|aART|covr|trkn|disk|gnre|desc|ldes|cprt|stik|cpil"
    r"|pgap|catg|keyw|pcst|rtng|hdvd|purd|loci|so..|tv..|©(nam|ART|alb|day|cmt|gen|wrt|too|swr|lyr|grp|cpy|des|xyz)"
)
_SPARE_ROOM = 256
_TIME_REFERENCE = slice(346, 354)  # in a Broadcast Wave chunk: the first sample, counted from midnight


class SourceTags:
    """`is_altered`: the copies are cut or encoded again. `is_retitled`: each has a title and a number of its own."""

    def __init__(self, source: Demuxer, muxer: str, *, is_altered: bool, is_retitled: bool) -> None:
        self._is_altered, self._is_retitled = is_altered, is_retitled
        self._rate = source.sound.codec_context.rate if source.sound else 0
        self.metadata = {key: text for key, text in _file_metadata(source).items() if self._applies(key)}
        self._format, self._stored = _FORMATS.get(source.container.format.name), []
        if self._format:
            with source.path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
                self._stored = [tag for tag in self._format.read(data) if self._applies(tag.name, tag.data)]
        self._is_same_format = self._format is _FORMATS.get(muxer)
        self.are_moved = self._is_same_format and any(tag.parent != TRAILER for tag in self._stored)
        """Whether `move_into` brings them, with any cover among them. Otherwise FFmpeg converts `metadata`."""
        self.id3_version = 4 if any(tag.parent == "id3v4" for tag in self._stored) else 3  # every player reads 3

    def of_stream(self, stream: Stream) -> dict[str, str]:
        """A stream keeps its own title in a story. In Ogg, all but its language are the file's tags."""
        if stream.container.format.name == "ogg":
            return {key: text for key, text in stream.metadata.items() if key.lower() == "language"}
        return {key: text for key, text in stream.metadata.items() if key == "title" or self._applies(key)}

    def _applies(self, name: str, data: bytes = b"") -> bool:
        if not data and _MUXERS_OWN.fullmatch(name):  # replacing one would shuffle the tags that name the chapters
            return False
        counts_samples = b"iTunSMPB" in data[:80].replace(b"\0", b"")
        return not (self._is_new(name) or (self._is_altered and (counts_samples or _TIMES_AND_SIZES.fullmatch(name))))

    def _is_new(self, name: str) -> bool:
        return bool(_CHAPTERS.fullmatch(name) or (self._is_retitled and _TITLE_AND_NUMBER.fullmatch(name)))

    def placeholder(self) -> dict[str, str]:
        """A tag for FFmpeg to write, which makes room for the stored ones."""
        size = sum(len(tag.data) + len(tag.parent) + 16 for tag in self._stored)
        return {"comment": "-" * (size + _SPARE_ROOM)} if self.are_moved else {}

    def move_into(self, copy: Path, start: float) -> None:
        """Into a finished copy, which starts so many seconds into the source."""
        with copy.open("r+b") as file:
            if self._format and self.are_moved:
                with mmap(file.fileno(), 0) as data:
                    new = [tag for tag in self._format.read(data) if self._is_new(tag.name)]
                    self._format.write(data, [self._shifted(tag, start) for tag in self._stored] + new)
            file.seek(0, 2)
            file.writelines(tag.data for tag in self._stored if tag.parent == TRAILER and self._is_same_format)

    def _shifted(self, tag: Tag, seconds: float) -> Tag:
        if tag.name != "bext" or len(data := bytearray(tag.data)) < _TIME_REFERENCE.stop:
            return tag
        first = int.from_bytes(data[_TIME_REFERENCE], "little") + round(seconds * self._rate)
        data[_TIME_REFERENCE] = (first % 2**64).to_bytes(8, "little")
        return tag._replace(data=bytes(data))

    def missing_from(self, copy: Path) -> list[str]:
        """The names of the tags that apply, but that a finished copy does not have."""
        if self.are_moved:
            return []
        with open_demuxer(copy) as written:
            values = set(_file_metadata(written).values())
        unread = [
            tag.name
            for tag in (() if self._is_same_format or isinstance(self._format, MatroskaTags) else self._stored)
            if (tag.parent not in ("comments", "vendor") and not _READ_BY_FFMPEG.fullmatch(tag.name))
            or (tag.name.startswith("©") and tag.data.count(b"data\0\0\0\1") > 1)  # FFmpeg reads one value of an item
        ]
        return list(dict.fromkeys([key for key, text in self.metadata.items() if text and text not in values] + unread))


def _file_metadata(source: Demuxer) -> dict[str, str]:
    """Ogg keeps a file's tags on its stream."""
    is_ogg = source.container.format.name == "ogg"
    return source.container.metadata | (source.sound.metadata if is_ogg and source.sound else {})
