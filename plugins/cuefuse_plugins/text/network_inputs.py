"""Turns series into the rows that the sequence network reads: one for each sentence, scaled, with gaps filled."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cuefuse import Floats, Series, State, Tracks, intervals

WIDE = 64
"""A series with more columns, such as an embedding, is reduced to its principal components."""
WIDE_SPREAD = 0.4
"""Components enter more quietly than other columns, or the network would learn its recordings by heart."""
SAMPLED_ROWS = 50_000


def fit_scalings(recordings: Sequence[Tracks], names: Sequence[str], *, components: int) -> dict[str, State]:
    """For each named series that some recording has: its `columns`, their `mean`, and a `projection` of them."""
    scalings = {}
    for name in names:
        found = [series for tracks in recordings if (series := tracks.optional(name, Series)) and len(series)]
        if not found:
            continue
        alike = [series.values for series in found if series.columns == found[0].columns]
        stride = sum(map(len, alike)) // SAMPLED_ROWS + 1
        sample = np.nan_to_num(np.concatenate([values[::stride] for values in alike]))
        mean = sample.mean(axis=0)
        if len(mean) > WIDE:
            variances, directions = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
            kept = slice(None, -components - 1, -1)
            projection = directions[:, kept] * WIDE_SPREAD / np.sqrt(variances[-32:].mean() + 1e-6)
        else:
            projection = np.diag(1 / (sample.std(axis=0) + 0.02))
        scalings[name] = {"columns": list(found[0].columns), "mean": mean, "projection": projection.astype(np.float32)}
    return scalings


def column_slices(scalings: dict[str, State]) -> dict[str, slice]:
    """Where each series lies in a row. Its last column says whether it is present."""
    edges = np.cumsum([0, *(scalings[name]["projection"].shape[1] + 1 for name in sorted(scalings))]).tolist()
    return {name: slice(*pair) for name, pair in zip(sorted(scalings), pairwise(edges), strict=True)}


def input_rows(scalings: dict[str, State], tracks: Tracks, times: Floats) -> Floats:
    """Each series' nearest sample to each time. An absent series is all zeros, as when it is hidden in training."""
    slices = column_slices(scalings)
    rows = np.zeros((len(times), max(columns.stop for columns in slices.values())), np.float32)
    for name, scaling in scalings.items():
        series = tracks.optional(name, Series)
        if series and len(series) and list(series.columns) == list(scaling["columns"]):
            # Sentences can share a start, so a series that has a row for each is not looked up by time.
            aligned = np.array_equal(series.starts, times)
            values = series.values if aligned else series.values[intervals.nearest(series.starts, times)]
            scaled = np.nan_to_num(values - scaling["mean"]) @ scaling["projection"]
            rows[:, slices[name]] = np.pad(np.clip(scaled, -8, 8), ((0, 0), (0, 1)), constant_values=1)
    return rows
