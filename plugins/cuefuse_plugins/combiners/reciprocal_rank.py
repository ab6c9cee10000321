"""Reciprocal rank fusion."""

from typing import Literal

import numpy as np
from pydantic import Field

from cuefuse import Combiner, Floats, State, odds

_MOST_KEPT = 2000


class ReciprocalRank(Combiner):
    """The mean of 1 / (k + rank), where a row is ranked in each branch among the rows it was fitted on.

    Ranking against those rows, and not within a batch, gives a row the same score whatever it is predicted with.
    """

    name = "reciprocal_rank"
    k: float = Field(default=60, ge=0, le=1e6, description="Larger lets lower ranks count for more.")
    absent: Literal["ignored", "last"] = Field(
        default="ignored", description="A missing branch has no say; or, as for a cut-off list of results, ranks last."
    )

    def unlabelled(self, scores: Floats) -> State:
        branches = [_values(branch) for branch in scores.transpose(1, 0, 2)]
        return {"ladders": [[_rank_table(values[~np.isnan(values)]) for values in branch] for branch in branches]}

    def combine(self, state: State, scores: Floats) -> Floats:
        branches = zip(scores.transpose(1, 0, 2), state["ladders"], strict=True)
        ranks = np.array([_ranks(own, ladders) for own, ladders in branches])
        present = ~np.isnan(scores[:, :, 0].T)[:, None]
        counted = present.sum(axis=0) if self.absent == "ignored" else len(present)
        support = (np.where(present, (self.k + 1) / (self.k + ranks), 0).sum(axis=0) / counted).T
        return odds.log(np.column_stack([1 - support, support]) if support.shape[1] == 1 else support)


def _values(scores: Floats) -> Floats:
    """What is ranked, with shape (classes, rows); for two classes, class 1 alone."""
    return np.atleast_2d(odds.log_odds(scores).T)


def _ranks(scores: Floats, ladders: list[State]) -> list[Floats]:
    classes = zip(_values(scores), ladders, strict=True)
    return [np.interp(values, ladder["values"], ladder["ranks"]) for values, ladder in classes]


def _rank_table(values: Floats) -> State:
    """Values and their ranks from the top. Ties share their mean rank, and a long table is thinned toward its foot."""
    distinct, counts = np.unique(values if values.size else [0.0], return_counts=True)
    ranks = counts.sum() - np.cumsum(counts) + (counts + 1) / 2
    if len(distinct) > _MOST_KEPT:
        kept = np.unique(len(distinct) - np.geomspace(1, len(distinct), _MOST_KEPT).round().astype(int))
        distinct, ranks = distinct[kept], ranks[kept]
    return {"values": distinct, "ranks": ranks}
