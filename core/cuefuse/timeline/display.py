"""Named columns as a data frame, and as a picture and a table in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from cuefuse.base.arrays import Floats

if TYPE_CHECKING:
    import pandas

WIDTH, HEIGHT = 1000, 28
COLUMNS_SHOWN = 10
COLOUR = "#3bb3a5"


def frame(columns: Sequence[tuple[str, Any]]) -> "pandas.DataFrame":
    import pandas

    names, values = zip(*columns, strict=True)
    return pandas.DataFrame(dict(enumerate(values))).set_axis(list(names), axis="columns")


def bar(start: float, end: float, colour: str = COLOUR, hint: str = "") -> str:
    """From `start` to `end`, as shares of the width."""
    place = f'x="{start * WIDTH:.1f}" width="{max((end - start) * WIDTH - 1.5, 1):.1f}" height="{HEIGHT}"'
    return f'<rect {place} fill="{colour}"><title>{escape(hint)}</title></rect>'


def bars(starts: Floats, ends: Floats, length: float) -> list[str]:
    """One for each pixel's worth of rows, however many there are."""
    edges = np.unique(np.round(np.column_stack([starts, ends]) / length * WIDTH), axis=0) / WIDTH
    return [bar(start, end) for start, end in edges[: 3 * WIDTH].tolist()]


def curve(times: Floats, values: Floats, length: float) -> str:
    """It has a break wherever the value is unknown."""
    step = len(times) // (2 * WIDTH) + 1
    times, values = times[::step], values[::step]
    known = np.isfinite(values)
    if not known.any():
        return ""
    heights = (values - values[known].min()) / (np.ptp(values[known]) or 1)
    joined = np.r_[False, known[:-1]]
    points = zip(joined[known], times[known] / length * WIDTH, HEIGHT - 1 - heights[known] * (HEIGHT - 2), strict=True)
    path = "".join(f"{'L' if is_joined else 'M'}{x:.1f} {y:.1f}" for is_joined, x, y in points)
    return f'<path d="{path}" fill="none" stroke="{COLOUR}"/>'


def figure(caption: str, shapes: Iterable[str], rows: "pandas.DataFrame", *, shown: int) -> str:
    """The shapes, above a table of `shown` rows at most."""
    table = rows.to_html(index=False, na_rep="", max_rows=shown, max_cols=COLUMNS_SHOWN, float_format="{:.3f}".format)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{caption}</b>'  # "$5 or $6" is no formula
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" style="display:block;width:100%;margin:4px 0">{"".join(shapes)}</svg>'
        f"{table}</div>"
    )
