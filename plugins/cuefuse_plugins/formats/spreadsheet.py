"""Labels and tracks as CSV."""

import math
from collections import Counter
from dataclasses import replace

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
YES, NO = ("yes", "y", "true", "1", "x", "✓"), ("no", "n", "false", "0")


class CsvReader(Reader):
    """Labels from a spreadsheet: a start, and any of end, duration, label, title and checked."""

    name = "csv"
    suffixes = (".csv", ".tsv")

    def labels(self, text: str) -> Segments:
        sheet = parse_sheet(text, expect=START, allow_headerless=True)
        sheet = _with_guessed_header(sheet) if sheet.header[0].isdigit() else sheet
        starts = sheet.times(sheet.column(*START)).tolist()
        labels = _in_one_case([headings.label_named(label) for label in sheet.texts(sheet.find(*LABEL))])
        titles = sheet.texts(sheet.find(*TITLE))
        confidence = sheet.find("confidence")
        confidences = [math.nan] * len(starts) if confidence is None else sheet.numbers(confidence).tolist()
        segments = []
        for start, end, label, title, sure, checked, line in zip(
            starts, _ends(sheet, starts), labels, titles, confidences, _checks(sheet), sheet.lines, strict=True
        ):
            if math.isnan(start):
                raise LineError(line, "this row has no start.")
            end = math.inf if math.isnan(end) else end
            segments.append(
                Segment(start, end, label, title, None if math.isnan(sure) else sure, line, checked=checked)
            )
        if any(labels) or (sheet.find("checked") is not None and sheet.find(*LABEL) is not None):
            # In corrections, a row with no label is a gap between labels.
            return Segments(s if s.label or s.checked is not None else replace(s, label=STORY) for s in segments)
        return Segments(headings.from_headings(segments))


class CsvWriter(Writer):
    """start,end,label,title,confidence in seconds, and checked for corrections; for a track, start,end,label."""

    name = "csv"
    suffix = ".csv"
    open_ended = True

    def segments(self, segments: Segments) -> str:
        header = ["start", "end", "label", "title", "confidence"]
        header += ["checked"] if any(segment.checked is not None for segment in segments) else []
        rows = (
            [
                times.seconds_text(segment.start),
                times.seconds_text(segment.end) if math.isfinite(segment.end) else "",
                guarded(segment.label),
                guarded(segment.title),
                "" if segment.confidence is None else f"{segment.confidence:.3f}",
                "no" if segment.checked is False else "yes",
            ][: len(header)]
            for segment in segments
        )
        return sheet_text(header, rows)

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


def _checks(sheet: Sheet) -> list[bool | None]:
    cells = [cell.strip().casefold() for cell in sheet.texts(sheet.find("checked"))]
    for cell, line in zip(cells, sheet.lines, strict=True):
        if cell and cell not in YES + NO:
            raise LineError(line, f"`checked` must be yes or no, not {cell!r}.")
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
