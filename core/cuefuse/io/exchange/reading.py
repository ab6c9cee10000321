"""Finds the reader for a file, and reads its labels or its transcript."""

import logging
import math
import os
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.files import LineError, naming, read_opening, read_text
from cuefuse.io.exchange.names import is_labels_name, is_result_name
from cuefuse.io.exchange.times import MAX_SECONDS
from cuefuse.io.media.file import Media
from cuefuse.plugin.entry import BUILT_IN
from cuefuse.plugin.formats import Content, Reader
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Text

log = logging.getLogger(__name__)


def read_transcript(
    path: str | os.PathLike[str], *, registry: Registry | None = None, encoding: str | None = None
) -> Text:
    """A row for each cue, or for each word where the file times its words."""
    text = read_text(Path(path), encoding=encoding)
    with naming(path):
        transcript = _reader_of(Path(path), text, registry).transcript(text)
        if len(transcript) and (transcript.starts[0] < 0 or transcript.ends.max() > MAX_SECONDS):
            raise CuefuseError(f"times must lie between 0 and {MAX_SECONDS // 3600} hours.")
    return transcript


def read_labels(
    path: str | os.PathLike[str], *, registry: Registry | None = None, encoding: str | None = None
) -> Segments:
    """The segments of a label file in any format, or the chapters inside a media file.

    A segment without an end runs to the next start, and the last one to infinity. `meta["source"]` is the path.
    """
    path = Path(path)
    if has_reader(path, registry=registry):
        text = read_text(path, encoding=encoding)
        with naming(path):
            labels = _completed(_reader_of(path, text, registry).labels(text))
    else:
        labels = Media(path).chapters()
    return Segments(labels, meta=labels.meta | {"source": str(path)})


def has_reader(path: Path, *, registry: Registry | None = None) -> bool:
    """Whether any reader takes files with this suffix."""
    return any(True for _ in _readers(path, registry))


def content_of(path: Path, *, registry: Registry | None = None) -> Content | None:
    """Whether a file holds labels or a transcript, by its name and its opening. None when no reader knows it."""
    if not has_reader(path, registry=registry):
        return None
    if is_labels_name(path):
        return "labels"
    opening = read_opening(path)
    return next(filter(None, (reader.content(opening) for reader in _readers(path, registry))), None)


def is_transcript(path: str | os.PathLike[str], *, registry: Registry | None = None) -> bool:
    """Whether a file met in a folder is a transcript, and not labels, a result of ours or someone's metadata.

    One that cannot be read goes by its name, so that it stops only the recording that it belongs to.
    """
    path = Path(path)
    may_be = any(type(reader).transcript is not Reader.transcript for reader in _readers(path, registry))
    if not may_be or is_result_name(path):
        return False
    return not os.access(path, os.R_OK) or content_of(path, registry=registry) == "transcript"


def _readers(path: Path, registry: Registry | None) -> Iterator[Reader]:
    """The readers of this suffix. Users' own come first, and a built-in one named after it spares us the rest."""
    suffix = path.suffix.lower()
    entries = (registry or Registry.installed()).of_kind("reader")
    for entry in sorted(entries, key=lambda entry: (entry.package == BUILT_IN, f".{entry.name}" != suffix)):
        try:
            reader = cast(type[Reader], entry.load())
        except PluginError as error:
            log.warning("%s", error)
            continue
        if suffix in reader.suffixes:
            yield reader()
            if entry.package == BUILT_IN and f".{entry.name}" == suffix:
                return


def _reader_of(path: Path, text: str, registry: Registry | None) -> Reader:
    refused = []
    for reader in _readers(path, registry):
        if reader.content(text):
            return reader
        refused.append(reader.name)
    if not text.strip():
        raise CuefuseError("the file is empty.")
    if refused:
        raise CuefuseError(f"in none of the formats that are read from {path.suffix} files: {', '.join(refused)}.")
    raise CuefuseError(f"no reader takes {path.suffix or 'such'} files. `cuefuse plugins` lists the readers.")


def _completed(labels: Segments) -> Segments:
    """Refuse impossible times, and end each open segment where the next begins."""
    for segment in labels:
        problem = None
        if not 0 <= segment.start <= MAX_SECONDS or MAX_SECONDS < segment.end < math.inf:
            problem = f"times must lie between 0 and {MAX_SECONDS // 3600} hours."
        elif not segment.end >= segment.start:
            problem = f"it ends at {segment.end:g} s, before it starts at {segment.start:g} s."
        if problem:
            raise LineError(segment.line, problem) if segment.line else CuefuseError(f"{segment.title!r}: {problem}")
    starts = [segment.start for segment in labels] + [math.inf]
    closed = (replace(s, end=starts[bisect_right(starts, s.start)]) if math.isinf(s.end) else s for s in labels)
    return Segments(closed, meta=labels.meta)
