"""Finds the reader for a file, and reads its labels or its transcript."""

import logging
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.files import naming, read_bytes, read_opening
from cuefuse.io.exchange.names import DOCUMENTS, is_labels_name, is_result_name
from cuefuse.io.exchange.placing import placed_labels, placed_transcript
from cuefuse.io.media.file import Media
from cuefuse.io.media.suffixes import MEDIA_SUFFIXES
from cuefuse.plugin.entry import BUILT_IN, Entry
from cuefuse.plugin.formats import Content, Reader
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import MediaInfo
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Text

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]


def read_transcript(
    path: PathLike,
    *,
    registry: Registry | None = None,
    encoding: str | None = None,
    media: PathLike | MediaInfo | None = None,
    frame_rate: float | None = None,
) -> Text:
    """A row for each cue, or for each word where the file times its words.

    Timecodes are counted by the recording `media`, or at `frame_rate`. Times far past its end are refused.
    """
    path, info = Path(path), _info(media, frame_rate)
    reader, text = _opened(path, "transcript", registry, encoding, info)
    with naming(path):
        return placed_transcript(reader.transcript(text), info)


def read_labels(
    path: PathLike,
    *,
    registry: Registry | None = None,
    encoding: str | None = None,
    media: PathLike | MediaInfo | None = None,
    frame_rate: float | None = None,
) -> Segments:
    """The segments of a label file in any format, or the chapters inside a media file.

    A segment without an end runs to the next start, and the last one to infinity. `meta["source"]` is the path.
    `media` and `frame_rate` are as for `read_transcript`.
    """
    path, info = Path(path), _info(media, frame_rate)
    if has_reader(path, registry=registry):
        reader, text = _opened(path, "labels", registry, encoding, info)
        with naming(path):
            labels = placed_labels(reader.labels(text), info, path)
    else:
        refuse_documents(path)
        labels = Media(path).chapters()
    return Segments(labels, meta=labels.meta | {"source": str(path)})


def has_reader(path: Path, *, registry: Registry | None = None) -> bool:
    """Whether any reader takes files with this suffix."""
    return any(True for _ in _readers(path, registry))


def content_of(path: Path, *, registry: Registry | None = None) -> Content | None:
    """Whether a file holds labels or a transcript, by its name and its opening. None when no reader knows it."""
    if not (readers := list(_readers(path, registry))):
        return None
    if is_labels_name(path):
        return "labels"
    opening = read_opening(path, max(reader.opening_bytes for reader in readers))
    for reader in readers:
        with suppress(CuefuseError):  # reading it says why
            if content := reader.content(reader.decode(read_bytes(path), None) if reader.is_binary else opening):
                return content
    return None


def is_transcript(path: PathLike, *, registry: Registry | None = None) -> bool:
    """Whether a file met in a folder is a transcript, and not labels, a result of ours or someone's metadata.

    One that cannot be read goes by its name, so that it stops only the recording that it belongs to.
    """
    path = Path(path)
    readers = list(_readers(path, registry))
    if all(type(reader).transcript is Reader.transcript for reader in readers) or is_result_name(path, registry):
        return False
    if not os.access(path, os.R_OK):
        return path.suffix.lower() == ".json" or any(reader.content("") == "transcript" for reader in readers)
    return content_of(path, registry=registry) == "transcript"


def refuse_documents(path: Path) -> None:
    """For a file that no reader takes: say what it is, if it is plainly no sound or video either."""
    suffix = path.suffix.lower()
    if suffix in DOCUMENTS:
        raise CuefuseError(f"{path}: is {DOCUMENTS[suffix]}.")
    opening = "" if suffix in MEDIA_SUFFIXES else read_opening(path, 4096)
    if opening.strip() and "\0" not in opening and (opening.count("\n") > 2 or len(opening) < 4096):
        raise CuefuseError(
            f"{path}: is text, not sound or video, and no reader takes {suffix or 'such'} files. "
            "If it is a transcript or labels, give it the suffix of its format, such as .srt or .txt."
        )


def reader_entries(path: Path, registry: Registry | None) -> list[Entry]:
    """Those that may take this file. Users' own come first, and the one named after the suffix last: it takes any."""
    suffix = path.suffix.lower()
    entries = (registry or Registry.installed()).of_kind("reader")
    entries = [entry for entry in entries if entry.suffixes is None or suffix in entry.suffixes]
    return sorted(entries, key=lambda entry: (entry.package == BUILT_IN, f".{entry.name}" == suffix))


def _readers(path: Path, registry: Registry | None, frame_rate: float | None = None) -> Iterator[Reader]:
    for entry in reader_entries(path, registry):
        try:
            reader = cast(type[Reader], entry.load())
        except PluginError as error:
            log.warning("%s", error)
            continue
        if path.suffix.lower() in reader.suffixes:
            yield reader.model_validate({"frame_rate": frame_rate} if "frame_rate" in reader.model_fields else {})


def _opened(
    path: Path, wanted: Content, registry: Registry | None, encoding: str | None, info: MediaInfo | None
) -> tuple[Reader, str]:
    """The reader that finds what is wanted, or else one that can say what is wrong, and the text."""
    data, offered = read_bytes(path), list[tuple[Reader, str, Content | None]]()
    with naming(path):
        for reader in _readers(path, registry, info.frame_rate if info else None):
            text = reader.decode(data, encoding)
            offered.append((reader, text, content := reader.content(text)))
            if content == wanted:
                return reader, text
        if not offered:
            raise CuefuseError(f"no reader takes {path.suffix or 'such'} files. `cuefuse plugins` lists the readers.")
        reader, text, content = next((offer for offer in offered if offer[2]), offered[0])
        if not text.strip():
            raise CuefuseError("the file is empty.")
        if content == "labels" and type(reader).transcript is Reader.transcript:
            raise CuefuseError(f"holds labels ({reader.name}), not a transcript. `cuefuse convert` reads them.")
        if content or len(offered) == 1:
            return reader, text
        names = ", ".join(reader.name for reader, _, _ in offered)
        cause = "is in" if any(map(str.isdigit, text)) else "holds no times, so it is in"
        raise CuefuseError(f"{cause} none of the formats that are read from {path.suffix} files: {names}.")


def _info(media: PathLike | MediaInfo | None, frame_rate: float | None) -> MediaInfo | None:
    info = media if isinstance(media, MediaInfo | None) else Media(media).probe()
    if frame_rate is None:
        return info
    if not 1 <= frame_rate <= 1000:
        raise CuefuseError(f"the frame rate must lie between 1 and 1000, not {frame_rate:g}.")
    return replace(info or MediaInfo(duration=math.inf), frame_rate=frame_rate)
