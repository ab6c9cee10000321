"""A comparison as one HTML page, with its charts inside."""

import html
import io
from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from cuefuse.evaluation.report import Report

MOST_POINTS = 400
CHART_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "cuefuse",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e8ec",
}
DASHES = [(), (6, 2), (1.5, 1.5), (6, 2, 1.5, 2), (3, 3), (12, 3), (6, 2, 1.5, 2, 1.5, 2)]
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "*": "★"}
"""Matplotlib's names, and the signs that stand for them in the legend."""
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Comparison of pipelines</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1d2330; max-width: 78rem; margin: 2rem auto; padding: 0 1rem }}
h1 {{ margin-bottom: 0; font-size: 1.6rem }}
h2 {{ font-size: 1.05rem; margin: 1.5rem 0 0 }}
p {{ color: #5a6274; margin: .5rem 0 }}
p, li, td:first-child {{ overflow-wrap: anywhere }}
table {{ border-collapse: collapse; width: 100%; margin: 1rem 0; font-variant-numeric: tabular-nums }}
th, td {{ padding: .35rem .5rem; text-align: right; border-bottom: 1px solid #e6e8ec }}
:is(th, td):nth-child(-n+2) {{ text-align: left }}
tbody tr:first-child {{ font-weight: 600 }}
ul {{ display: flex; flex-wrap: wrap; gap: .2rem 1.4rem; list-style: none; padding: 0; margin: 1.5rem 0 0 }}
li svg {{ margin-right: .4em; vertical-align: middle }}
main {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 1rem }}
main svg {{ width: 100%; max-width: 34rem; height: auto }}
@media (max-width: 80rem) {{
  table, tbody {{ display: block }}
  thead, td:empty {{ display: none }}
  tr {{ display: flex; flex-wrap: wrap; gap: 0 1rem; padding: .5rem 0; border-bottom: 1px solid #e6e8ec }}
  td {{ padding: 0; border: 0 }}
  td:first-child {{ width: 100%; font-weight: 600 }}
  td:nth-child(n+3)::before {{ content: attr(data-column) " "; color: #5a6274; font-weight: 400 }}
}}
</style>
<h1>Comparison of pipelines</h1>
{table}
<ul>{legend}</ul>
<main>{charts}</main>
</html>
"""

Lines = Mapping[str, tuple[ArrayLike, ArrayLike]]


class Stroke(NamedTuple):
    """Lines differ in dashes and markers too, for print and for readers who cannot tell the colours apart."""

    colour: str
    dashes: tuple[float, ...]
    marker: str
    width: float

    def sample(self) -> str:
        dashes = " ".join(f"{length * self.width:g}" for length in self.dashes) or "none"
        line = f'stroke="{self.colour}" stroke-width="{self.width}" stroke-dasharray="{dashes}"'
        sign = f'<text x="46" y="13" fill="{self.colour}">{MARKERS[self.marker]}</text>'
        return f'<svg width="62" height="16" aria-hidden="true"><path d="M0 8H44" {line}/>{sign}</svg>'


def comparison_page(
    table: str, reports: Mapping[str, Report], by_size: Mapping[str, Mapping[int, float]], unit: str
) -> str:
    """`table` is HTML. The best report is first. `by_size` gives F1 by the number of training items, or `unit`."""
    curves = {name: report.curves for name, report in reports.items() if report.curves}
    growing = {name: points for name, points in by_size.items() if np.isfinite(list(points.values())).sum() > 1}
    palette = matplotlib.color_sequences["tab10"] + matplotlib.color_sequences["Dark2"]
    drawn = [name for name in reports if name in curves or name in growing]
    strokes = {
        name: Stroke(to_hex(colour), dashes, marker, 2.5 if name == drawn[0] else 1.3)
        for name, colour, dashes, marker in zip(drawn, cycle(palette), cycle(DASHES), cycle(MARKERS))
    }
    precision: Lines = {name: (curve.recall, curve.precision) for name, curve in curves.items()}
    roc: Lines = {name: (np.r_[0, curve.fallout], np.r_[0, curve.recall]) for name, curve in curves.items()}
    learning: Lines = {name: (list(points), list(points.values())) for name, points in growing.items()}
    charts = {
        "Precision and recall": "<p>Towards the top right is better.</p>"
        + _chart(precision, strokes, "recall", "precision"),
        "ROC": "<p>Towards the top left is better.</p>" + _chart(roc, strokes, "fallout", "recall"),
        "Learning curves": "<p>A line that still rises would gain from more labels.</p>"
        + _chart(learning, strokes, f"training {unit}", "F1", marks=None)
        if learning
        else f"<p>There are none, since only one number of training {unit} could be scored.</p>",
    }
    return PAGE.format(
        table=table,
        legend="".join(f"<li>{stroke.sample()}{html.escape(name)}</li>" for name, stroke in strokes.items()),
        charts="".join(f"<section><h2>{title}</h2>{content}</section>" for title, content in charts.items()),
    )


def _chart(lines: Lines, strokes: Mapping[str, Stroke], across: str, up: str, *, marks: float | None = 0.25) -> str:
    """The best is drawn last, over the others. Markers are `marks` of the diagonal apart, or on every point."""
    with matplotlib.rc_context(CHART_STYLE):
        figure = Figure(figsize=(4.4, 4), layout="constrained")
        axes = figure.add_subplot(xlabel=across, ylabel=up, ylim=(0, 1.02))
        for rank, (name, stroke) in reversed(list(enumerate(strokes.items()))):
            if name not in lines:
                continue
            x, y = map(np.asarray, lines[name])
            # Evenly along the line itself, since most of a curve's thresholds crowd into one corner.
            along = np.cumsum(np.hypot(np.diff(x, prepend=x[0]), np.nan_to_num(np.diff(y, prepend=y[0]))))
            kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS)))
            style: dict[str, Any] = {
                "color": stroke.colour,
                "linewidth": stroke.width,
                "dashes": stroke.dashes,
                "marker": stroke.marker,
            }
            spacing = marks and (marks * rank / len(strokes), marks)  # staggered, for lines that coincide
            axes.plot(x[kept], y[kept], markevery=spacing, markersize=5, gid=f"{up}-{rank + 1}", **style)
        axes.set_xlim(left=0)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return svg.getvalue()[svg.getvalue().index("<svg") :]
