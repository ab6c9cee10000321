"""A second classifier over the branches' held-out scores."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Combiner, Floats, State, Use, as_classifier, odds

_MOST_FOR_EVERY_SET = 6


class Stacking(Combiner):
    """Learns from held-out scores how far to trust each branch, for each set of branches that a row may have.

    Branches often repeat each other, so the weight that one deserves depends on which others are there. Each set is
    fitted on every row that has those branches, whatever else it has, so that an absence is never evidence.
    """

    name = "stacking"
    default = True
    penalty: float = Field(default=2.0, gt=0, le=1e6, description="Draws the weights toward an even share.")
    classifier: Use[Classifier] | None = Field(
        default=None, description="Joins the scores in place of weights. A missing branch is given the others' mean."
    )

    def fit(self, scores: Floats, y: Array) -> State:
        if self.classifier is not None and len(np.unique(y)) == scores.shape[2]:
            return {"classifier": as_classifier(self.classifier).fit(_as_columns(scores), y)}
        present, state = ~np.isnan(scores[:, :, 0]), self.unlabelled(scores)
        weights, biases, prior = state["weights"], state["biases"], odds.log_prior(y, scores.shape[2])
        for index, members in enumerate(state["sets"]):
            rows = present[:, members].all(axis=1)
            if members.sum() > 1 and len(np.unique(y[rows])) > 1 and not odds.are_few(y[rows], len(prior)):
                # These rows may have an unusual mix of classes. The offset accounts for it, so that it is not learned.
                found, bias = odds.fit_pool(
                    scores[rows][:, members] - prior,
                    y[rows],
                    usual=weights[index, members],
                    penalty=self.penalty,
                    least=0.01,
                    offset=odds.log_prior(y[rows], len(prior)),
                )
                weights[index, members], biases[index] = found, bias + (1 - found.sum()) * prior
        return state

    def unlabelled(self, scores: Floats) -> State:
        sets = _sets(scores.shape[1])
        even = sets / sets.sum(axis=1, keepdims=True)
        return {"sets": sets, "weights": even, "biases": np.zeros((len(sets), scores.shape[2]))}

    def combine(self, state: State, scores: Floats) -> Floats:
        if self.classifier is not None and "classifier" in state:
            return odds.per_class(as_classifier(self.classifier).decide(state["classifier"], _as_columns(scores)))
        patterns, pattern_of_row = np.unique(~np.isnan(scores[:, :, 0]), axis=0, return_inverse=True)
        combined = np.empty((len(scores), scores.shape[2]))
        for number, present in enumerate(patterns):
            # The sets are in order of size, so this is the smallest that has all these branches.
            index = state["sets"][:, present].all(axis=1).argmax()
            weights, rows = state["weights"][index], pattern_of_row.ravel() == number
            weights = weights[present] * weights.sum() / weights[present].sum()
            combined[rows] = weights @ scores[rows][:, present] + state["biases"][index]
        return combined

    def is_calibrated(self) -> bool:
        return self.classifier is None

    def describe(self, state: State, branches: Sequence[str]) -> list[str]:
        if "weights" not in state:
            return []
        shares = ", ".join(f"{name} {weight:.2f}" for name, weight in zip(branches, state["weights"][-1], strict=True))
        return [f"Weights with every branch present: {shares}"]


def _sets(branches: int) -> Array:
    """Every set of a few branches; of many, each alone, all but each, and all. Smallest first."""
    if branches <= _MOST_FOR_EVERY_SET:
        return np.array(sorted(product([False, True], repeat=branches), key=sum)[1:])
    alone = np.eye(branches, dtype=bool)
    return np.vstack([alone, ~alone, np.ones(branches, dtype=bool)])


def _as_columns(scores: Floats) -> Floats:
    filled = np.where(np.isnan(scores), np.nanmean(scores, axis=1, keepdims=True), scores)
    return np.column_stack([odds.log_odds(odds.normalised(branch)) for branch in filled.transpose(1, 0, 2)])
