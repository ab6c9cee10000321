"""Compares segments by the rows of a Series, with a distance plugin."""

from functools import cached_property

import numpy as np

from cuefuse.apps.retrieval.views import View
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.timeline.tracks import Series

MOST_ROWS = 16
"""Of an example's rows, so many are matched, evenly spread."""
LONGEST_ROW = 15.0
"""A row counts for the seconds until the next, up to so many."""


def pool_rows(series: Series, stretches: Floats, view: View) -> State:
    """The `vectors` and `times` of the stretches end to end, and their `sizes`: each known row, or else their mean."""
    seconds = np.clip(np.diff(series.starts, append=np.inf), 0.01, LONGEST_ROW)
    each, known = view.rows == "each", np.isfinite(series.values.sum(axis=1))
    vectors, times = [np.empty((0, len(series.columns)))], [np.empty(0)]
    for (start, end), (first, after) in zip(stretches, np.searchsorted(series.starts, stretches), strict=True):
        rows = np.arange(first, after) if after > first or not first else np.array([first - 1])  # within one shot
        rows = rows[known[rows] & ((rows >= first) | each) & (end > start)]
        if each or not len(rows):
            vectors.append(series.values[rows])
            times.append(np.maximum(series.starts[rows], start))
        else:
            fading = 1 + (series.starts[rows] - series.starts[rows[0]]) / (view.fade or np.inf)
            vectors.append(np.average(series.values[rows], axis=0, weights=seconds[rows] / fading, keepdims=True))
            times.append(np.array([start]))
    return {
        "vectors": np.concatenate(vectors).astype(np.float32),
        "times": np.concatenate(times),
        "sizes": np.array([len(part) for part in times[1:]], np.int64),
    }


class VectorIndex:
    """The vectors of the segments that one extractor described. The others have `sizes` of 0."""

    def __init__(self, joined: State, view: View) -> None:
        assert view.distance
        self._distance = view.distance
        self._vectors, self._times, self._sizes = joined["vectors"], joined["times"], joined["sizes"]
        self._known, self._firsts = self._sizes > 0, np.cumsum(self._sizes) - self._sizes
        # Shrunk, since the mean of a few segments is more of each one than of what they have in common.
        self._centre = self._vectors.sum(axis=0) / (len(self._vectors) + 10) if view.centred else 0
        self._centred = self._vectors - self._centre if view.centred else self._vectors

    def _between(self, queries: Floats, items: Floats) -> Floats:
        with as_plugin_error(self._distance):
            return self._distance.between(queries, items)

    def nearness(self, queries: Floats) -> Floats:
        """For each segment, minus the mean distance from a query row to the segment's nearest row."""
        distances = self._between(queries[:: -(-len(queries) // MOST_ROWS)], self._centred)
        scores = np.full(len(self._sizes), np.nan)
        scores[self._known] = -np.minimum.reduceat(distances, self._firsts[self._known], axis=1).mean(axis=0)
        return scores

    def resembling(self, example: State) -> Floats:
        return self.nearness(example["vectors"] - self._centre)

    def nearest_time(self, example: State, segment: int) -> float | None:
        """When the row of this segment that is most like the example starts, if it has several."""
        if self._sizes[segment] < 2:
            return None
        rows = slice(self._firsts[segment], self._firsts[segment] + self._sizes[segment])
        return float(self._times[rows][self._between(example["vectors"], self._vectors[rows]).min(axis=0).argmin()])

    @cached_property
    def _means(self) -> Floats:
        means = np.zeros((len(self._sizes), self._vectors.shape[1]), np.float32)
        means[self._known] = np.add.reduceat(self._vectors, self._firsts[self._known]) / self._sizes[self._known, None]
        return means

    def likeness(self, segments: slice) -> Floats:
        """One less the distance from the means of some segments to those of all, shape (some, all)."""
        some: Array = self._known[segments]
        likeness = np.full((len(some), len(self._known)), np.nan)
        if some.any():
            distances = self._between(self._means[segments][some], self._means[self._known])
            likeness[np.ix_(some, self._known)] = 1 - distances
        return likeness
