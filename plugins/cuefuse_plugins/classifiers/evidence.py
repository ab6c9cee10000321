"""Adds up evidence whose weights are stated."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field

from cuefuse import Array, CuefuseError, Floats, State
from cuefuse_plugins.classifiers.agreement import Prior, solve_fast
from cuefuse_plugins.classifiers.linear import Linear


class WeightedEvidence(Linear):
    """A prior, plus each column's weight times its distance from its resting value. An unknown column adds nothing.

    It works untrained. Training is logistic regression, drawn towards the stated weights, so a column that
    training never had keeps its own.
    """

    name = "evidence"
    takes_missing = True
    weighs_unseen_columns = True
    prior: float = Field(default=0.0, ge=-100, le=100, description="The log-odds where every column rests.")
    weights: tuple[float, ...] = Field(default=(), max_length=2000, description="Or write them on the columns.")
    resting: tuple[float, ...] = Field(default=(), max_length=2000, description="Likewise; by default all 0.")
    penalty: float = Field(default=1.0, gt=0, le=1e9, description="How firmly training holds to what is stated.")

    def with_stated(self, weights: Sequence[float], resting: Sequence[float]) -> Self:
        return self.model_copy(
            update={"weights": self.weights or tuple(weights), "resting": self.resting or tuple(resting)}
        )

    def given(self, width: int) -> State | None:
        if any(len(stated) not in (0, width) for stated in (self.weights, self.resting)):
            raise CuefuseError(f"evidence needs one weight and one resting value for each of its {width} columns.")
        return {"weights": np.array([self.weights]), "bias": np.array([self.prior])} if self.weights else None

    def fit(self, X: Floats, y: Array) -> State:
        stated = np.append(self.weights if self.given(X.shape[1]) else np.zeros(X.shape[1]), self.prior)
        rows = np.column_stack([self._from_resting(X), np.ones(len(X))])
        prior, classes = Prior(stated, np.full(len(stated), self.penalty)), range(y.max() + 1) if y.max() > 1 else [1]
        fitted = np.array([solve_fast(rows.T, (y == own) * 1.0, prior, stated, iterations=100) for own in classes])
        return {"weights": fitted[:, :-1], "bias": fitted[:, -1]}

    def decide(self, state: State, X: Floats) -> Floats:
        scores = super().decide(state, self._from_resting(X))
        return scores if scores.ndim == 1 else -np.logaddexp(0, -scores)

    def is_calibrated(self) -> bool:
        return True

    def _from_resting(self, X: Floats) -> Floats:
        return np.asarray(np.nan_to_num(X - np.array(self.resting or 0.0)))
