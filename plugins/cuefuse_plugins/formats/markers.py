"""What sets the marker lists of Premiere, Audition and Resolve apart from other tables of labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cuefuse import LineError, Sheet
from cuefuse_plugins.formats.timecodes import TIMECODE, Timecodes

TIME_FORMAT = "time_format"
"""Audition's column, which holds "decimal", "48000 Hz" or "25 fps"."""
_NAMES = ("title", "marker_name", "name", "notes", "description", "comments", "comment")


def without_marker_types(sheet: Sheet) -> Sheet:
    """A marker's type, such as Cue, is no label. One that has no name is named by its note."""
    if sheet.find(TIME_FORMAT, "marker_name", "marker_type", "record_in", "in_point") is None:
        return sheet
    names = [sheet.texts(sheet.find(name)) for name in _NAMES]
    titles = [next(filter(None, cells), "") for cells in zip(*names, strict=True)]
    spent = {sheet.find(name) for name in (TIME_FORMAT, "type", "marker_type")}
    spent |= {sheet.find(name) for name, cells in zip(_NAMES, names, strict=True) if cells == titles or not any(cells)}
    kept = [column for column in range(len(sheet.header)) if column not in spent]
    rows = [[title, *(row[column] for column in kept)] for row, title in zip(sheet.rows, titles, strict=True)]
    return replace(sheet, header=("title", *(sheet.header[column] for column in kept)), rows=rows)


def in_seconds(sheet: Sheet, names: Sequence[Sequence[str]], rate: float | None) -> tuple[Sheet, dict[str, float]]:
    """The sheet with seconds for timecodes and samples, and where its programme starts.

    `names` are those of the starts, the ends and the durations. A marker that lasts one frame gets no length.
    """
    start, end, duration = (sheet.find(*each) for each in names)
    if start is None:
        return sheet, {}
    columns = [column for column in (start, end, duration) if column is not None]
    stated = next(iter(sheet.texts(sheet.find(TIME_FORMAT))), "").lower()
    if "bar" in stated:
        raise LineError(sheet.lines[0], "bars and beats are no times. Export the markers with decimal times.")
    given = re.search(r"([1-9]\d{0,5}(?:\.\d+)?) ?(fps|hz)", stated)
    cells = [(row[column], line) for row, line in zip(sheet.rows, sheet.lines, strict=True) for column in columns]
    codes = [(cell, line) for cell, line in cells if len(cell) > 9 and re.fullmatch(TIMECODE, cell)]
    if not codes and not given:
        return sheet, {}
    rate, drops = float(given[1]) if given else rate, bool(re.search(r"(?<!non-)(?<!non )drop|\bdf\b", stated))
    count = Timecodes.of(codes, rate, drops=drops) if codes else None

    def seconds(cell: str) -> float | None:
        if count and re.fullmatch(TIMECODE, cell):
            return count.seconds(cell)
        if given and (parts := re.fullmatch(r"(?:(\d{1,5}):(\d\d):)?(\d{1,12})", cell)):  # a CD's frames, or samples
            return int(parts[1] or 0) * 60 + int(parts[2] or 0) + int(parts[3]) / float(given[1])
        return None

    rows, starts = [list(row) for row in sheet.rows], []
    for row in rows:
        times = {column: time for column in columns if (time := seconds(row[column])) is not None}
        starts += [times[start]] if start in times else []
        for column, origin in ((end, times.get(start, 0)), (duration, 0)):
            if count and column in times and 0 < times[column] - origin < 1.5 / count.rate:
                times[column] = origin
        for column, time in times.items():
            row[column] = f"{time // 60:.0f}:{time % 60:09.6f}"
    return replace(sheet, rows=rows), {"programme_start": count.programme_start(starts)} if count else {}
