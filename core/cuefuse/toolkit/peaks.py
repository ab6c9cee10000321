"""Picks the moments and the runs that stand out in a row of scores."""

from collections.abc import Callable, Iterator

import numpy as np

from cuefuse.base.arrays import Array, Floats


def highest_apart(
    times: Floats, heights: Floats, *, reach: float, pooling: Callable[[Array], Floats] | None = None
) -> Iterator[tuple[int, float]]:
    """Each peak's row and height, highest first. A peak takes the rows within `reach` seconds out of the running.

    A row whose height is NaN is never a peak. `pooling` may add each row's neighbours to its height: it is given the
    heights anew for each peak, with 0 for those that are taken.
    """
    free = np.flatnonzero(~np.isnan(heights))
    while free.size:
        left = pooling(np.bincount(free, heights[free], len(heights)))[free] if pooling else heights[free]
        row = free[best := left.argmax()]
        yield int(row), float(left[best])
        rest = times[free]
        free = free[(rest < times[row] - reach) | (rest > times[row] + reach)]


def best_runs(gains: Floats, costs: Floats, opens: Array) -> Array:
    """Whether each row lies in a run, where runs gather their rows' gains and each pays a cost (Viterbi's algorithm).

    `gains` and the result have a column for each of `costs`. No run goes on into a row that `opens`, as the first does.
    """
    lead = np.empty_like(gains)  # of the best path that ends inside a run over the best that ends outside
    for row, gain in enumerate(gains):
        lead[row] = gain + (-costs if opens[row] else np.minimum(np.maximum(lead[row - 1], -costs), 0))
    inside = lead > 0
    for row in np.flatnonzero(~opens)[::-1]:
        inside[row - 1] |= inside[row] & (lead[row - 1] > -costs)
    return inside
