"""Gradient boosting."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State
from cuefuse_plugins.classifiers import forest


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
        from sklearn.ensemble import HistGradientBoostingClassifier

        empty = np.isnan(X).all(axis=0)
        fitted = HistGradientBoostingClassifier(
            max_iter=self.trees,
            learning_rate=self.rate,
            max_leaf_nodes=self.leaves,
            max_depth=self.depth,
            min_samples_leaf=min(self.leaf_rows, max(1, len(y) // 10)),
            l2_regularization=self.penalty,
            max_features=self.column_share,
            max_bins=self.bins,
            early_stopping=False,
            random_state=self.seed,
        ).fit(np.where(empty, 0, X) if empty.any() else X, y)
        # scikit-learn has no public view of these trees; a test holds the copy to its decision values.
        units = np.eye(fitted.n_trees_per_iteration_)
        rounds = (zip(trees, units, strict=True) for trees in fitted._predictors)
        packed = forest.pack([_nodes(tree.nodes, unit) for trees in rounds for tree, unit in trees])
        return {
            "forest": packed,
            "bias": np.ravel(fitted.decision_function(X[:1])) - forest.leaf_sums(packed, X[:1])[0],
        }

    def decide(self, state: State, X: Floats) -> Floats:
        scores = forest.leaf_sums(state["forest"], X)
        scores += np.ravel(state["bias"])
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return forest.importances(state["forest"], columns)


def _nodes(nodes: Array, unit: Floats) -> State:
    return {
        "left": np.where(nodes["is_leaf"], 0, nodes["left"]),
        "right": nodes["right"],
        "column": nodes["feature_idx"],
        "cut": nodes["num_threshold"],
        "missing_left": nodes["missing_go_to_left"],
        "gain": nodes["gain"],
        "value": np.outer(nodes["value"], unit),
    }
