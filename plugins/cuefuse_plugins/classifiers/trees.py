"""A decision tree, and AdaBoost over small ones."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, odds
from cuefuse_plugins.classifiers import forest


class Trees(Classifier):
    """The state is a forest whose leaves hold a score for each class."""

    def decide(self, state: State, X: Floats) -> Floats:
        # scikit-learn grows these trees in single precision.
        return odds.as_decisions(forest.leaf_sums(state, X.astype(np.float32)))

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return forest.importances(state, columns)


class Tree(Trees):
    """One decision tree."""

    name = "tree"
    takes_missing = True
    gives_log_odds = True
    depth: int = Field(default=12, ge=1, le=forest.DEEPEST, description="The most levels.")
    leaf_rows: int = Field(default=1, ge=1, le=1_000_000, description="The fewest rows in a leaf.")
    criterion: Literal["entropy", "gini"] = Field(default="entropy", description="The impurity that a split lowers.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Breaks ties between splits.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.tree import DecisionTreeClassifier

        grower = DecisionTreeClassifier(
            criterion=self.criterion, max_depth=self.depth, min_samples_leaf=self.leaf_rows, random_state=self.seed
        )
        tree = grower.fit(X, y).tree_
        # One imagined row, shared as the classes are, keeps a small pure leaf from being certain.
        counts = tree.value[:, 0] * tree.n_node_samples[:, None] + tree.value[0, 0]
        return forest.pack([forest.from_scikit_learn(tree, odds.normalised(np.log(counts)))])


class AdaBoost(Trees):
    """AdaBoost (SAMME) over stumps or small trees."""

    name = "adaboost"
    trees: int = Field(default=100, ge=1, le=10_000, description="Rounds of boosting.")
    depth: int = Field(default=1, ge=1, le=16, description="The most levels in a tree; 1 is a stump.")
    rate: float = Field(default=1.0, gt=0, le=2, description="Multiplies each tree's weight.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Breaks ties between splits.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.ensemble import AdaBoostClassifier
        from sklearn.tree import DecisionTreeClassifier

        first, classes = DecisionTreeClassifier(max_depth=self.depth, random_state=self.seed).fit(X, y), y.max() + 1
        if first.score(X, y) <= 1 / classes + 1e-9:  # no better than chance, which AdaBoost refuses
            return forest.pack([forest.from_scikit_learn(first.tree_, np.zeros((first.tree_.node_count, classes)))])
        booster = AdaBoostClassifier(first, n_estimators=self.trees, learning_rate=self.rate, random_state=self.seed)
        weights = booster.fit(X, y).estimator_weights_ / booster.estimator_weights_.sum()
        votes = (np.eye(classes) * classes - 1) / (classes - 1)
        trees = []
        for member, weight in zip(booster.estimators_, weights, strict=False):
            nodes = forest.from_scikit_learn(member.tree_, weight * votes[member.tree_.value[:, 0].argmax(axis=1)])
            trees.append(nodes | {"gain": weight * nodes["gain"] / max(nodes["gain"][0], odds.SMALLEST)})
        return forest.pack(trees)
