"""Segments and tracks as data frames, and as a picture and a table in a notebook."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from cuefuse.timeline.segments import COMMERCIAL, STORY, UNKNOWN, Segments, clock
from cuefuse.timeline.tracks import Series, Text, Track

if TYPE_CHECKING:
    import pandas

WIDTH, HEIGHT = 1000, 28
SEGMENTS_SHOWN, ROWS_SHOWN, COLUMNS_SHOWN = 100, 8, 10
SEGMENT_COLUMNS = ("start", "end", "label", "title", "confidence", "label_confidence")
COLOURS = {STORY: "#4c8dea", COMMERCIAL: "#f08c4a", UNKNOWN: "#9aa1af"}
OTHER_COLOUR = "#3bb3a5"


def segments_frame(segments: Segments) -> "pandas.DataFrame":
    import pandas

    rows = [(s.start, s.end, s.label, s.title, s.confidence, s.label_confidence) for s in segments]
    frame = pandas.DataFrame(rows, columns=SEGMENT_COLUMNS)
    return frame.astype({"start": float, "end": float, "confidence": float, "label_confidence": float})


def track_frame(track: Track) -> "pandas.DataFrame":
    import pandas

    names, columns = zip(*_columns(track), strict=True)
    return pandas.DataFrame(dict(enumerate(columns))).set_axis(list(names), axis="columns")


def segments_html(segments: Segments) -> str:
    times = [time for segment in segments for time in (segment.start, segment.end) if math.isfinite(time)]
    length = max([segments.meta.get("duration") or 0, *times]) or 1
    bars = (
        _bar(s.start / length, min(s.end / length, 1), COLOURS.get(s.label, OTHER_COLOUR), s.title or s.label)
        for s in segments[:WIDTH]
    )
    rows = [
        (
            clock(s.start),
            clock(s.end) if math.isfinite(s.end) else "",
            s.label,
            s.title,
            s.confidence,
            s.label_confidence,
        )
        for s in segments[:SEGMENTS_SHOWN]
    ]
    return _figure(f"{len(segments)} segments", bars, SEGMENT_COLUMNS, rows, more=len(segments) > SEGMENTS_SHOWN)


def track_html(track: Track) -> str:
    length = float(track.stops.max(initial=0)) or 1
    if isinstance(track, Series):
        shapes = [_curve(track, length)]
    else:  # one bar for each pixel's worth of rows, however many there are
        edges = np.unique(np.round(np.column_stack([track.starts, track.stops]) / length * WIDTH), axis=0) / WIDTH
        shapes = [_bar(start, end, OTHER_COLOUR) for start, end in edges[: 3 * WIDTH].tolist()]
    names, columns = zip(*_columns(track)[:COLUMNS_SHOWN], strict=True)
    rows = list(zip(*(column[:ROWS_SHOWN] for column in columns), strict=True))
    caption = f"{type(track).__name__}: {len(track)} rows" + (f" up to {clock(length)}" if len(track) else "")
    return _figure(caption, shapes, names, rows, more=len(track) > ROWS_SHOWN)


def _columns(track: Track) -> list[tuple[str, Any]]:
    if isinstance(track, Series):
        return [("start", track.starts), *zip(track.columns, track.values.T, strict=True)]
    unused = "labels" if isinstance(track, Text) and not any(track.labels) else None
    return [(name.removesuffix("s"), getattr(track, name)) for name in track.row_fields if name != unused]


def _bar(start: float, end: float, colour: str, hint: str = "") -> str:
    """From `start` to `end`, as shares of the width."""
    place = f'x="{start * WIDTH:.1f}" width="{max((end - start) * WIDTH - 1.5, 1):.1f}" height="{HEIGHT}"'
    return f'<rect {place} fill="{colour}"><title>{escape(hint)}</title></rect>'


def _curve(series: Series, length: float) -> str:
    """The first column, with a break wherever it is unknown."""
    step = len(series) // (2 * WIDTH) + 1
    times, values = series.starts[::step], series.values[::step, 0]
    known = np.isfinite(values)
    if not known.any():
        return ""
    heights = (values - values[known].min()) / (np.ptp(values[known]) or 1)
    joined = np.r_[False, known[:-1]]
    points = zip(joined[known], times[known] / length * WIDTH, HEIGHT - 1 - heights[known] * (HEIGHT - 2), strict=True)
    path = "".join(f"{'L' if is_joined else 'M'}{x:.1f} {y:.1f}" for is_joined, x, y in points)
    return f'<path d="{path}" fill="none" stroke="{OTHER_COLOUR}"/>'


def _figure(caption: str, shapes: Iterable[str], header: Sequence[str], rows: Sequence[Any], *, more: bool) -> str:
    def row(cells: Iterable[Any], tag: str) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{_cell(cell)}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in [*rows, *([["…"]] if more else [])])
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{caption}</b>'  # "$5 or $6" is no formula
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" style="display:block;width:100%;margin:4px 0">{"".join(shapes)}</svg>'
        f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table></div>"
    )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return escape(value)
    return "" if value is None or math.isnan(value) else f"{round(float(value), 3):.10g}"
