"""A weighted mean of the branches."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from cuefuse import Array, Combiner, CuefuseError, Floats, State, odds


class WeightedMean(Combiner):
    """A weighted mean of the probabilities of the branches that a row has, with learned or stated weights."""

    name = "weighted"
    weights: tuple[Annotated[float, Field(ge=0, le=1e6)], ...] | None = Field(
        default=None, max_length=1000, description="One for each branch, in order. By default they are learned."
    )

    def for_branches(self, kept: Sequence[bool]) -> Self:
        if self.weights is None:
            return self
        return self.model_copy(update={"weights": tuple(self._stated(len(kept))[list(kept)].tolist())})

    def _stated(self, branches: int) -> Floats:
        if self.weights is not None and len(self.weights) != branches:
            raise CuefuseError(f"weighted has {len(self.weights)} weights for {branches} branches.")
        return np.ones(branches) if self.weights is None else np.array(self.weights)

    def unlabelled(self, scores: Floats) -> State:
        return {"weights": self._stated(scores.shape[1])}

    def fit(self, scores: Floats, y: Array) -> State:
        """The mixture that gives the true classes the highest likelihood, by expectation-maximisation."""
        weights = self.unlabelled(scores)["weights"]
        if self.weights is None:
            present = ~np.isnan(scores[:, :, 0])
            right = np.where(present, np.exp(scores[np.arange(len(y)), :, y]) + odds.SMALLEST, 0.0)
            for _ in range(100):
                # One imagined row for each branch leaves it some say for when the others are missing.
                earned = weights * ((1 / (right @ weights)) @ right) + 1
                offered = (1 / (present @ weights)) @ present + len(weights) / weights.sum()
                weights = earned / offered
        return {"weights": weights / max(weights.sum(), odds.SMALLEST)}

    def combine(self, state: State, scores: Floats) -> Floats:
        weights = ~np.isnan(scores[:, :, :1]) * (np.reshape(state["weights"], (scores.shape[1], 1)) + odds.SMALLEST)
        return odds.log(np.nansum(weights * np.exp(scores), axis=1) / weights.sum(axis=1))

    def describe(self, state: State, branches: Sequence[str]) -> list[str]:
        shares = ", ".join(f"{name} {weight:.2f}" for name, weight in zip(branches, state["weights"], strict=True))
        return [f"Weights: {shares}"]
