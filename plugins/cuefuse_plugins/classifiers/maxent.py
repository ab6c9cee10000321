"""Maximum entropy over predicates."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, CuefuseError, Floats, State
from cuefuse_plugins.classifiers.agreement import Prior, signs, solve_quickly


class MaximumEntropy(Classifier):
    """Maximum entropy over predicates, with greedy selection."""

    name = "maxent"
    takes_missing = True
    weights: tuple[Annotated[float, Field(ge=-100, le=100)], ...] | None = Field(
        default=None, max_length=100_000, description="Published weights, one a predicate, to use with no training."
    )

    def fit(self, X: Floats, y: Array) -> State:
        weights = solve_quickly(signs(X), y, Prior(np.zeros(X.shape[1]), 1.0), iterations=500)
        return {"chosen": np.arange(X.shape[1]), "weights": weights}

    def given(self, width: int) -> State | None:
        if self.weights is None:
            return None
        if len(self.weights) != width:
            raise CuefuseError(f"maxent has {len(self.weights)} weights for {width} predicates.")
        return {"chosen": np.arange(width), "weights": np.array(self.weights)}

    def decide(self, state: State, X: Floats) -> Floats:
        return signs(X[:, state["chosen"]]) @ state["weights"]

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return [f"{w:+.4f}  {columns[i]}" for i, w in zip(state["chosen"], state["weights"], strict=True)]
