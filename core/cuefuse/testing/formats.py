"""The contracts of readers and writers."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from defusedxml.ElementTree import fromstring

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import read_text
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.plugin.formats import Reader, Writer
from cuefuse.plugin.registry import Registry
from cuefuse.testing.expecting import expect
from cuefuse.timeline.segments import COMMERCIAL, STORY, Segment, Segments
from cuefuse.timeline.tracks import Points, Series, Spans, Text

NONSENSE = ("", "\n", "{", "[]", "<a", "1,2\n3", "--> 9", "\0", "start,end\nsoon,later")
SEGMENTS = Segments(
    [
        Segment(0.0, 61.5, STORY, 'A "quoted" <b>title</b>, with a \\', 1.0),
        Segment(61.5, 90.0, COMMERCIAL),
        Segment(90.0, 3725.25, STORY, "=新闻\nin two lines", 0.5),
    ],
    meta={"duration": 3725.25, "recording": "talk"},
)
OTHERS = Segments(
    [
        Segment(0.0, 120.0, STORY, "Rain", 1.0),
        Segment(120.0, 200.0, COMMERCIAL),
        Segment(200.0, 3725.25, STORY, "Sun", 0.5),
    ],
    meta=SEGMENTS.meta,
)
TRACKS = (Points([1, 2]), Spans([1], [2]), Series([1, 2], [0.5, math.nan]), Text([1], [2], ["Good evening."]))
PARSERS: dict[str, Callable[[str], object]] = {".json": json.loads, ".xml": fromstring}


def check_reader(reader: Reader, sample: Path | None) -> None:
    suffixes = getattr(reader, "suffixes", ())
    expect(suffixes and all(s.startswith(".") and s == s.lower() for s in suffixes), 'give suffixes, such as (".txt",)')
    reads = type(reader).labels is not Reader.labels or type(reader).transcript is not Reader.transcript
    expect(reads, "write labels, transcript or both")
    for text in NONSENSE:
        expect(
            reader.content(text) in ("labels", "transcript", None), 'content must give "labels", "transcript" or None'
        )
        for read, kind in ((reader.labels, Segments), (reader.transcript, Text)):
            try:
                result = read(text)
            except Exception as error:
                is_refusal = isinstance(error, CuefuseError)
                expect(is_refusal, f"for {text!r} it raised {error!r}, where bad input must raise CuefuseError")
            else:
                expect(isinstance(result, kind), f"{read.__name__} must give {kind.__name__}")
    if sample:
        _read(reader, read_text(sample), what=sample.name)


def _read(reader: Reader, text: str, *, what: str) -> Segments | Text:
    content, rule = reader.content(text), f"the reader {reader.name!r} must find rows in {what}"
    try:
        rows = reader.transcript(text) if content == "transcript" else reader.labels(text)
    except CuefuseError as error:
        raise AssertionError(f"The plugin breaks its contract: {rule}, but says: {error}") from error
    expect(content and isinstance(rows, Segments | Text) and len(rows), rule)
    return rows


def check_writer(writer: Writer, registry: Registry) -> None:
    suffix = getattr(writer, "suffix", "")
    expect(suffix.startswith(".") and not is_labels_name(Path(f"talk{suffix}")), "give a suffix that is not for labels")
    text = writer.segments(SEGMENTS)
    expect(isinstance(text, str) and text, "segments must give the text of the file")
    expect(text == writer.segments(SEGMENTS), "the same segments must give the same text")
    expect(text != writer.segments(OTHERS), "other segments must give another text")
    if parse := PARSERS.get(Path(f"talk{suffix}").suffix):
        try:
            parse(text)
        except (ValueError, SyntaxError) as error:
            expect(False, f"the text must be what the suffix {suffix} says ({error})")
    for track in TRACKS:
        with suppress(CuefuseError):  # a format may refuse a kind of track
            expect(isinstance(writer.track(track), str), "track must give the text of the file")
    for entry in registry.of_kind("reader"):
        if entry.name == writer.name:
            rows = _read(cast(Reader, entry.load()()), text, what="what this writer writes")
            starts = rows.starts if isinstance(rows, Text) else [segment.start for segment in rows]
            are_kept = all(any(abs(start - segment.start) <= 1 for segment in SEGMENTS) for start in starts)
            has_break = any(abs(start - SEGMENTS[1].start) <= 1 for start in starts)
            expect(are_kept and has_break, f"the reader {entry.name!r} must find the starts that were written")
