"""Tracks, scores and labels, one above another on one time axis."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cuefuse.base.errors import CuefuseError
from cuefuse.timeline.scores import Scores
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Points, Series, Track

MOST_LINES = 6
"""A series of more columns is drawn as an image."""
MOST_PIXELS = 2000
Drawable = Track | Scores | Segments


class Plot(Figure):
    """A figure that shows itself in a notebook, whether or not pyplot is in use."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def plot(lanes: Mapping[str, Drawable] | None = None, /, **more: Drawable) -> Figure:
    """A matplotlib figure with an axes for each track, `Scores` or `Segments`, by name. They share a time axis."""
    lanes = {**(lanes or {}), **more}
    if not lanes or not all(isinstance(lane, Drawable) for lane in lanes.values()):
        raise CuefuseError("plot takes tracks, scores or segments by name, as in plot(tracks, truth=labels).")
    named = [s.label for lane in lanes.values() if isinstance(lane, Segments) for s in lane]
    named += [label for lane in lanes.values() if isinstance(lane, Scores) for label in lane.labels]
    colours = {label: f"C{number}" for number, label in enumerate(dict.fromkeys(named))}
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):  # "$5 or $6" is no formula
        figure = Plot(figsize=(11, 0.6 + 1.1 * len(lanes)), layout="constrained")
        column = figure.subplots(len(lanes), sharex=True, squeeze=False)[:, 0]
        for axes, (name, lane) in zip(column, lanes.items(), strict=True):
            axes.set_title(name, loc="left", pad=2)
            if isinstance(lane, Scores):
                _scores(axes, lane, colours)
            elif isinstance(lane, Segments):
                _bars(axes, [(s.start, s.end, s.label) for s in lane], colours)
            else:
                _track(axes, lane)
        column[-1].set(xlabel="seconds", xlim=(0, None))
    return figure


def _scores(axes: Axes, scores: Scores, colours: Mapping[str, str]) -> None:
    style: dict[str, Any] = {"marker": ".", "linestyle": "-" if (scores.ends > scores.starts).any() else ""}
    for label, log_odds in zip(scores.labels, scores.log_odds.T, strict=True):
        axes.plot((scores.starts + scores.ends) / 2, log_odds, color=colours[label], label=label, **style)
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set_ylabel("log-odds")
    _legend(axes)


def _track(axes: Axes, track: Track) -> None:
    if isinstance(track, Points):
        axes.vlines(track.starts, 0, track.values)
    elif not isinstance(track, Series):
        _bars(axes, list(zip(track.starts, track.stops, track.to_state()["labels"], strict=True)), {})
    elif len(track.columns) <= MOST_LINES:
        for name, values in zip(track.columns, track.values.T, strict=True):
            axes.plot(track.starts, values, label=name, linewidth=1)
        _legend(axes)
    elif len(track):
        rows = slice(None, None, len(track) // MOST_PIXELS + 1)
        times, values = track.starts[rows], np.ma.masked_invalid(track.values[rows, :: len(track.columns) // 200 + 1])
        edges = np.append(times, times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 1))
        standard = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
        columns = np.linspace(0, len(track.columns), values.shape[1] + 1)
        axes.pcolormesh(edges, columns, standard.T, cmap="RdBu_r", vmin=-3, vmax=3, rasterized=True)
        axes.set_ylabel("column")
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))


def _bars(axes: Axes, spans: list[tuple[float, float, str]], colours: Mapping[str, str]) -> None:
    """A level for each label. An end that is not known is not drawn."""
    labels = sorted({label for *_, label in spans})
    for level, label in enumerate(labels):
        own = [(start, end - start if end < np.inf else 0) for start, end, name in spans if name == label]
        axes.broken_barh(own, (level - 0.4, 0.8), color=colours.get(label, "C7"), edgecolor="white", linewidth=0.5)
    axes.set_yticks(range(len(labels)), labels)


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=len(axes.lines) // 6 + 1)
