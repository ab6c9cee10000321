"""Labels and tracks as CSV."""

import math

from cuefuse import Segments, Series, Track, Writer, guarded, number_text, row_labels, sheet_text, times
from cuefuse_plugins.formats.spreadsheet import CHECKED, CONFIDENCE, DISMISSED, START_CHECKED, is_number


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
            columns.setdefault(guarded(name), [cell if is_number(cell) else guarded(cell) for cell in cells])
        return sheet_text(list(columns), zip(*columns.values(), strict=True))

    def track(self, track: Track) -> str:
        header = ["start", "end", "label"]
        labels = [label if is_number(label) else guarded(label) for label in row_labels(track)]
        columns = [
            map(times.seconds_text, track.starts.tolist()),
            map(times.seconds_text, track.stops.tolist()),
            iter(labels),
        ]
        if isinstance(track, Series) and len(track.columns) > 1:
            header += map(guarded, track.columns)
            columns += [map(number_text, column.tolist()) for column in track.values.T]
        return sheet_text(header, zip(*columns, strict=True))
