"""Measures of a ranking. `relevant` flags its items; they are in rank order, best first, unless scores are given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cuefuse.base.arrays import Floats


class Curves(NamedTuple):
    """One point for each threshold, from the strictest. Recall against fallout is the ROC curve."""

    precision: Floats
    recall: Floats
    fallout: Floats

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(np.r_[0, self.recall], np.r_[0, self.fallout]))


def curves(relevant: ArrayLike, scores: ArrayLike | None = None, *, total: int | None = None) -> Curves:
    """`total` is the number of relevant items, where the ranking lacks some. An item scored NaN comes last."""
    flags = np.asarray(relevant, dtype=bool)
    keys = np.arange(len(flags)) if scores is None else np.nan_to_num(-np.asarray(scores, dtype=float), nan=np.inf)
    _, threshold, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    found, hits = np.cumsum(sizes), np.cumsum(np.bincount(threshold, weights=flags))
    true = int(flags.sum()) if total is None else total
    return Curves(hits / found, hits / max(true, 1), (found - hits) / max(int((~flags).sum()), 1))


def average_precision(relevant: ArrayLike, scores: ArrayLike | None = None, *, total: int | None = None) -> float:
    """The mean of the precision at each relevant item. One that the ranking lacks counts as 0."""
    return curves(relevant, scores, total=total).average_precision


def precision_at(relevant: ArrayLike, depth: int) -> float:
    """The share of the first `depth` places that hold a relevant item."""
    return float(np.asarray(relevant, dtype=bool)[:depth].sum() / depth)
