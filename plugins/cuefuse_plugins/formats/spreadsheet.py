"""Labels and transcripts from tables: CSV, text with tabs, and Excel."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from cuefuse import (
    STORY,
    Content,
    CuefuseError,
    LineError,
    Segment,
    Segments,
    Sheet,
    Text,
    headings,
    parse_sheet,
    times,
)
from cuefuse.toolkit.containers import WORKBOOK_SUFFIXES, worksheet
from cuefuse_plugins.formats.markers import in_seconds, without_marker_types
from cuefuse_plugins.formats.rows import (
    Row,
    are_milliseconds,
    from_milliseconds,
    is_prose_in_milliseconds,
    reads_as_speech,
    text_of,
)
from cuefuse_plugins.formats.timecodes import TIMECODE, TimecodeReader

START = (
    *("start", "start_time", "begin", "begin_time", "onset", "from", "in", "time", "timestamp", "tmin"),
    *("record_in", "in_point", "timecode", "timecode_in", "tc_in", "start_timecode", "start_tc"),
)
END = (
    *("end", "end_time", "stop", "stop_time", "finish", "offset", "to", "out", "tmax"),
    *("record_out", "out_point", "timecode_out", "tc_out", "end_timecode", "end_tc"),
)
DURATION = ("duration", "length")
LABEL = ("label", "type", "class", "kind", "category")
SURELY_TITLE = ("title", "chapter_title", "marker_name")
TITLE = (*SURELY_TITLE, "headline", "name", "topic", "chapter", "story", "text", "description")
SPEECH = ("text", "transcript", "word", "utterance", "sentence")
SPEAKER = ("speaker", "speaker_name")
CONFIDENCE, CHECKED, START_CHECKED, DISMISSED = "confidence", "checked", "start_checked", "dismissed"
YES, NO = ("yes", "y", "true", "1", "x", "✓"), ("no", "n", "false", "0")
OPENING = 20_000

_TIMES = START, END, DURATION
_MAY_BE_SPEECH = re.compile(rf"\b(?:{'|'.join(SPEECH)})\b", re.IGNORECASE)


class CsvReader(TimecodeReader):
    """Labels from a spreadsheet or an editor's list of markers, or a transcript with a column of text."""

    name = "csv"
    suffixes: ClassVar[tuple[str, ...]] = (".csv", ".tsv")

    def content(self, text: str) -> Content | None:
        if not _MAY_BE_SPEECH.search(text[:2000]):
            return "labels"
        with suppress(CuefuseError):
            sheet = _sheet(text if len(text) < OPENING else text[:OPENING].rpartition("\n")[0])
            if sheet.find(*SPEECH) is not None and sheet.find("label", *SURELY_TITLE) is None:
                rows = _rows(in_seconds(sheet, _TIMES, self.frame_rate or 100)[0])
                if sheet.find("word", *SPEAKER) is not None or is_prose_in_milliseconds(rows) or reads_as_speech(rows):
                    return "transcript"
        return "labels"

    def transcript(self, text: str) -> Text:
        sheet, meta = in_seconds(_sheet(text), _TIMES, self.frame_rate)
        if sheet.find(*SPEECH) is None:
            raise CuefuseError("holds labels, not a transcript: there is no column 'text'.")
        rows = _rows(sheet)
        return text_of(from_milliseconds(rows) if are_milliseconds(rows) else rows, **meta)

    def labels(self, text: str) -> Segments:
        sheet, meta = in_seconds(_sheet(text), _TIMES, self.frame_rate)
        sheet = without_marker_types(sheet)
        rows = _rows(sheet)
        rows = from_milliseconds(rows) if is_prose_in_milliseconds(rows) else rows
        fields: dict[str, list[Any]] = {
            "label": _in_one_case([headings.label_named(label) for label in sheet.texts(sheet.find(*LABEL))]),
            "title": sheet.texts(sheet.find(*TITLE)),
            "line": sheet.lines,
            CHECKED: _checks(sheet, CHECKED),
            START_CHECKED: list(map(bool, _checks(sheet, START_CHECKED))),
            DISMISSED: _dismissed(sheet),
            "notes": _notes(sheet),
        }
        if (column := sheet.find(CONFIDENCE)) is not None:
            fields[CONFIDENCE] = [None if math.isnan(sure) else sure for sure in sheet.numbers(column).tolist()]
        segments = [
            Segment(*row[:2], **{name: cells[n] for name, cells in fields.items()}) for n, row in enumerate(rows)
        ]
        if any(fields["label"]) or (sheet.find(CHECKED) is not None and sheet.find(*LABEL) is not None):
            # In corrections, a row with no label is a gap between labels.
            labelled = (s if s.label or s.checked is not None else replace(s, label=STORY) for s in segments)
            return Segments(labelled, meta=meta)
        return Segments(headings.from_headings(segments), meta=meta)


class TabbedTextReader(CsvReader):
    """The same, saved as text with tabs, as Audition, Premiere and Excel do."""

    name = "tabs"
    suffixes = (".txt",)

    def content(self, text: str) -> Content | None:
        header = text.lstrip().partition("\n")[0][:2000]
        is_table = "\t" in header and Sheet(tuple(header.split("\t")), [], []).find(*START) is not None
        return super().content(text) if is_table else None


class ExcelReader(CsvReader):
    """The same, from the first sheet of an Excel workbook that has a column of starts."""

    name = "xlsx"
    suffixes = WORKBOOK_SUFFIXES
    is_binary = True

    def decode(self, data: bytes, encoding: str | None) -> str:
        return worksheet(data, START)


def _sheet(text: str) -> Sheet:
    sheet = parse_sheet(text, expect=START, allow_headerless=True)
    sheet = _with_guessed_header(sheet) if sheet.header[0].isdigit() else sheet
    # A last chapter may be called "Total", but it then has a start.
    body, start = sheet.without_totals(), sheet.find(*START)
    return sheet if start is None or any(row[start][:1].isdigit() for row in sheet.rows[len(body.rows) :]) else body


def _rows(sheet: Sheet) -> list[Row]:
    """Each row's times, and any speech and speaker."""
    starts = sheet.times(sheet.column(*START))
    for row in np.flatnonzero(np.isnan(starts)):
        raise LineError(sheet.lines[row], "this row has no start.")
    ends = np.full(len(starts), math.inf)
    if (column := sheet.find(*END)) is not None:
        ends[:] = sheet.times(column)
    elif (column := sheet.find(*DURATION)) is not None:
        ends[:] = (starts + sheet.times(column)).round(9)
    ends[np.isnan(ends)] = math.inf
    speech, speakers = sheet.texts(sheet.find(*SPEECH)), sheet.texts(sheet.find(*SPEAKER))
    return list(zip(starts.tolist(), ends.tolist(), speech, speakers, strict=True))


def _dismissed(sheet: Sheet) -> list[tuple[float, ...]]:
    cells = [cell.replace(",", ".").split() for cell in sheet.texts(sheet.find(DISMISSED))]
    for cell, line in zip(cells, sheet.lines, strict=True):
        if not all(map(is_number, cell)):
            raise LineError(line, f"`{DISMISSED}` must be seconds with spaces between them, not {' '.join(cell)!r}.")
    return [tuple(map(float, cell)) for cell in cells]


def _notes(sheet: Sheet) -> list[dict[str, str]]:
    """The cells of the columns that mean nothing to us. One with no heading, or a repeated one, gets its number."""
    ours = [START, END, DURATION, LABEL, TITLE, *([name] for name in (CONFIDENCE, CHECKED, START_CHECKED, DISMISSED))]
    columns: dict[str, list[str]] = {}
    for column in sorted(set(range(len(sheet.header))) - {sheet.find(*names) for names in ours}):
        name = sheet.header[column]
        columns[name if name and name not in columns else f"{name or 'column'} {column + 1}"] = sheet.texts(column)
    return [{name: cells[row] for name, cells in columns.items()} for row in range(len(sheet.rows))]


def _checks(sheet: Sheet, column: str) -> list[bool | None]:
    cells = [cell.strip().casefold() for cell in sheet.texts(sheet.find(column))]
    for cell, line in zip(cells, sheet.lines, strict=True):
        if cell and cell not in YES + NO:
            raise LineError(line, f"`{column}` must be yes or no, not {cell!r}.")
    return [cell in YES if cell else None for cell in cells]


def _with_guessed_header(sheet: Sheet) -> Sheet:
    """A start, perhaps an end, and then a title, or a label and a title."""
    second = [row[1] for row in sheet.rows if len(row) > 1 and row[1]]
    has_ends = bool(second) and all(
        is_number(c.replace(",", "")) or times.clock_seconds(c) is not None or re.fullmatch(TIMECODE, c) for c in second
    )
    names = ["start", "end"] if has_ends else ["start"]
    names += ["title"] if len(sheet.header) == len(names) + 1 else ["label", "title"]
    return replace(sheet, header=(*names, *sheet.header[len(names) :])[: len(sheet.header)])


def _in_one_case(labels: list[str]) -> list[str]:
    """ "Music" and "music" are one label, spelled the commoner way."""
    spellings = {label.casefold(): label for label, _ in reversed(Counter(labels).most_common())}
    return [spellings[label.casefold()] for label in labels]


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
