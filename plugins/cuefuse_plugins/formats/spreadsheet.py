"""Labels and tracks as CSV."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

from cuefuse import (
    STORY,
    LineError,
    Reader,
    Segment,
    Segments,
    Series,
    Sheet,
    Track,
    Writer,
    guarded,
    headings,
    number_text,
    parse_sheet,
    row_labels,
    sheet_text,
    times,
)

START = ("start", "start_time", "begin", "begin_time", "onset", "from", "in", "time", "timestamp", "tmin")
END = ("end", "end_time", "stop", "stop_time", "finish", "offset", "to", "out", "tmax")
DURATION = ("duration", "length")
LABEL = ("label", "type", "class", "kind", "category")
TITLE = ("title", "chapter_title", "headline", "name", "topic", "chapter", "story", "text", "description")
CONFIDENCE, CHECKED, START_CHECKED, DISMISSED = "confidence", "checked", "start_checked", "dismissed"
YES, NO = ("yes", "y", "true", "1", "x", "✓"), ("no", "n", "false", "0")


class CsvReader(Reader):
    """Labels from a spreadsheet: a start, and any of end, duration, label, title and checked; the rest are notes."""

    name = "csv"
    suffixes = (".csv", ".tsv")

    def labels(self, text: str) -> Segments:
        sheet = parse_sheet(text, expect=START, allow_headerless=True)
        sheet = _with_guessed_header(sheet) if sheet.header[0].isdigit() else sheet
        starts = sheet.times(sheet.column(*START)).tolist()
        labels = _in_one_case([headings.label_named(label) for label in sheet.texts(sheet.find(*LABEL))])
        titles = sheet.texts(sheet.find(*TITLE))
        confidence = sheet.find(CONFIDENCE)
        confidences = [math.nan] * len(starts) if confidence is None else sheet.numbers(confidence).tolist()
        segments = []
        for start, end, label, title, sure, review, line in zip(
            starts, _ends(sheet, starts), labels, titles, confidences, _reviews(sheet), sheet.lines, strict=True
        ):
            if math.isnan(start):
                raise LineError(line, "this row has no start.")
            end = math.inf if math.isnan(end) else end
            segments.append(Segment(start, end, label, title, None if math.isnan(sure) else sure, line, **review))
        if any(labels) or (sheet.find(CHECKED) is not None and sheet.find(*LABEL) is not None):
            # In corrections, a row with no label is a gap between labels.
            return Segments(s if s.label or s.checked is not None else replace(s, label=STORY) for s in segments)
        return Segments(headings.from_headings(segments))


class CsvWriter(Writer):
    """start,end,label,title,confidence in seconds, and checked for corrections; for a track, start,end,label."""

    name = "csv"
    suffix = ".csv"
    open_ended = True

    def segments(self, segments: Segments) -> str:
        columns = {
            "start": [times.seconds_text(s.start) for s in segments],
            "end": [times.seconds_text(s.end) if math.isfinite(s.end) else "" for s in segments],
            "label": [guarded(s.label) for s in segments],
            "title": [guarded(s.title) for s in segments],
            CONFIDENCE: ["" if s.confidence is None else f"{s.confidence:.3f}" for s in segments],
        }
        if any(s.checked is not None for s in segments):
            columns[CHECKED] = ["no" if s.checked is False else "yes" for s in segments]
        if any(s.start_checked or s.dismissed for s in segments):
            columns[START_CHECKED] = ["yes" if s.start_checked else "" for s in segments]
            columns[DISMISSED] = [" ".join(map(times.seconds_text, s.dismissed)) for s in segments]
        for name in dict.fromkeys(name for s in segments for name in s.notes):
            cells = (s.notes.get(name, "") for s in segments)
            columns.setdefault(guarded(name), [cell if _is_number(cell) else guarded(cell) for cell in cells])
        return sheet_text(list(columns), zip(*columns.values(), strict=True))

    def track(self, track: Track) -> str:
        header = ["start", "end", "label"]
        labels = [label if _is_number(label) else guarded(label) for label in row_labels(track)]
        columns = [
            map(times.seconds_text, track.starts.tolist()),
            map(times.seconds_text, track.stops.tolist()),
            iter(labels),
        ]
        if isinstance(track, Series) and len(track.columns) > 1:
            header += map(guarded, track.columns)
            columns += [map(number_text, column.tolist()) for column in track.values.T]
        return sheet_text(header, zip(*columns, strict=True))


def _ends(sheet: Sheet, starts: list[float]) -> list[float]:
    if (end := sheet.find(*END)) is not None:
        return list(sheet.times(end).tolist())
    if (duration := sheet.find(*DURATION)) is not None:
        return [round(start + length, 9) for start, length in zip(starts, sheet.times(duration).tolist(), strict=True)]
    return [math.nan] * len(starts)


def _reviews(sheet: Sheet) -> list[dict[str, Any]]:
    """For each row, what a person has added to it, as fields of a segment."""
    fields = zip(_checks(sheet, CHECKED), _checks(sheet, START_CHECKED), _dismissed(sheet), _notes(sheet), strict=True)
    return [
        {"checked": checked, "start_checked": bool(start_checked), "dismissed": dismissed, "notes": notes}
        for checked, start_checked, dismissed, notes in fields
    ]


def _dismissed(sheet: Sheet) -> list[tuple[float, ...]]:
    cells = [cell.replace(",", ".").split() for cell in sheet.texts(sheet.find(DISMISSED))]
    for cell, line in zip(cells, sheet.lines, strict=True):
        if not all(map(_is_number, cell)):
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
        _is_number(c.replace(",", "")) or times.clock_seconds(c) is not None for c in second
    )
    names = ["start", "end"] if has_ends else ["start"]
    names += ["title"] if len(sheet.header) == len(names) + 1 else ["label", "title"]
    return replace(sheet, header=(*names, *sheet.header[len(names) :])[: len(sheet.header)])


def _in_one_case(labels: list[str]) -> list[str]:
    """ "Music" and "music" are one label, spelled the commoner way."""
    spellings = {label.casefold(): label for label, _ in reversed(Counter(labels).most_common())}
    return [spellings[label.casefold()] for label in labels]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
