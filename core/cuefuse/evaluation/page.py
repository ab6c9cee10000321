"""A comparison as one HTML page, with its charts inside."""

import html
import io
from collections.abc import Mapping
from typing import Any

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
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Comparison of pipelines</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1d2330; max-width: 78rem; margin: 2rem auto; padding: 0 1rem }}
h1 {{ margin-bottom: 0 }}
h2 {{ font-size: 1.05rem; margin: 1.5rem 0 0 }}
p {{ color: #5a6274; margin: .5rem 0 }}
table {{ border-collapse: collapse; width: 100%; margin: 1rem 0; font-variant-numeric: tabular-nums }}
th, td {{ padding: .35rem .6rem; text-align: right; border-bottom: 1px solid #e6e8ec }}
th:first-child, td:first-child {{ text-align: left }}
tbody tr:first-child {{ font-weight: 600 }}
ul {{ display: flex; flex-wrap: wrap; gap: .2rem 1.4rem; list-style: none; padding: 0; margin: 1.5rem 0 0 }}
li i {{ display: inline-block; width: 1.4em; height: .25em; margin-right: .4em; vertical-align: middle }}
main {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)); gap: 1rem }}
svg {{ width: 100%; max-width: 34rem; height: auto }}
</style>
<h1>Comparison of pipelines</h1>
{table}
<p>Every figure is from held-out data. The interval is the 95% bootstrap interval of F1.</p>
<ul>{legend}</ul>
<main>{charts}</main>
</html>
"""

Lines = Mapping[str, tuple[ArrayLike, ArrayLike]]


def comparison_page(
    table: str, reports: Mapping[str, Report], by_size: Mapping[str, Mapping[int, float]], unit: str
) -> str:
    """`table` is HTML. `by_size` gives each pipeline's F1 by the number of training items, which `unit` names."""
    curves = {name: report.curves for name, report in reports.items() if report.curves}
    palette = matplotlib.color_sequences["tab10"] + matplotlib.color_sequences["Dark2"]
    drawn = dict.fromkeys([*by_size, *curves])
    colours = {name: to_hex(palette[place % len(palette)]) for place, name in enumerate(drawn)}
    precision: Lines = {name: (curve.recall, curve.precision) for name, curve in curves.items()}
    roc: Lines = {name: (np.r_[0, curve.fallout], np.r_[0, curve.recall]) for name, curve in curves.items()}
    learning: Lines = {name: (list(points), list(points.values())) for name, points in by_size.items()}
    charts = {
        "Precision and recall": _chart(precision, colours, "recall", "precision"),
        "ROC": _chart(roc, colours, "fallout", "recall"),
        "Learning curves": _chart(learning, colours, f"training {unit}", "F1", marker="o"),
    }
    return PAGE.format(
        table=table,
        legend="".join(
            f'<li><i style="background:{colour}"></i>{html.escape(name)}</li>' for name, colour in colours.items()
        ),
        charts="".join(f"<section><h2>{title}</h2>{svg}</section>" for title, svg in charts.items()),
    )


def _chart(lines: Lines, colours: Mapping[str, str], across: str, up: str, *, marker: str = "") -> str:
    with matplotlib.rc_context(CHART_STYLE):
        figure = Figure(figsize=(4.4, 4), layout="constrained")
        axes = figure.add_subplot(xlabel=across, ylabel=up, ylim=(0, 1.02))
        for name, points in lines.items():
            x, y = map(np.asarray, points)
            # Evenly along the line itself, since most of a curve's thresholds crowd into one corner.
            along = np.cumsum(np.hypot(np.diff(x, prepend=x[0]), np.nan_to_num(np.diff(y, prepend=y[0]))))
            kept = np.unique(np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS)))
            axes.plot(x[kept], y[kept], color=colours[name], marker=marker)
        axes.set_xlim(left=0)
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return svg.getvalue()[svg.getvalue().index("<svg") :]
