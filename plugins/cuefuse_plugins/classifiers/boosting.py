"""Gradient boosting."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, odds
from cuefuse_plugins.classifiers import forest
from cuefuse_plugins.classifiers.histogram_trees import Binned, Grower


class Boosting(Classifier):
    """Histogram gradient boosting: fast on many rows, and reads missing values as they are."""

    name = "boosting"
    takes_missing = True
    gives_log_odds = True
    trees: int = Field(default=100, ge=1, le=10_000, description="Rounds of boosting.")
    rate: float = Field(default=0.1, gt=0, le=1, description="How much of each tree is added.")
    leaves: int = Field(default=15, ge=2, le=1024, description="The most leaves in a tree.")
    depth: int = Field(default=8, ge=1, le=forest.DEEPEST, description="The most levels in a tree.")
    leaf_rows: int = Field(
        default=20, ge=1, le=1_000_000, description="The fewest rows in a leaf; lowered for a very small table."
    )
    penalty: float = Field(default=1.0, ge=0, le=1e6, description="The L2 penalty on leaf values.")
    column_share: float = Field(default=1.0, gt=0, le=1, description="The share of columns tried at each split.")
    bins: int = Field(default=255, ge=2, le=255, description="Places where a column may be split; fewer is faster.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Picks the columns that are tried.")

    def fit(self, X: Floats, y: Array) -> State:
        leaf_rows, random = min(self.leaf_rows, max(1, len(y) // 10)), np.random.default_rng(self.seed)
        grower = Grower(
            Binned(X, self.bins), self.leaves, self.depth, leaf_rows, self.penalty, self.column_share, random
        )
        # Two classes need one score, that of class 1. More have one each.
        prior, trees = np.log(np.bincount(y)), []
        bias = np.ravel(odds.as_decisions(prior[None] - prior.mean()))
        scores, targets = np.tile(bias, (len(y), 1)), np.eye(len(prior))[y, -len(bias) :]
        for _ in range(self.trees):
            chances = odds.probability(scores) if len(bias) == 1 else np.exp(odds.normalised(scores))
            for unit, chance, target in zip(self.rate * np.eye(len(bias)), chances.T, targets.T, strict=True):
                nodes, steps = grower.tree(chance - target, chance * (1 - chance))
                scores += np.outer(steps, unit)
                trees.append(nodes | {"value": np.outer(nodes["value"], unit)})
        return {"forest": forest.pack(trees), "bias": bias}

    def decide(self, state: State, X: Floats) -> Floats:
        scores = forest.leaf_sums(state["forest"], X)
        scores += np.ravel(state["bias"])
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return forest.importances(state["forest"], columns)
