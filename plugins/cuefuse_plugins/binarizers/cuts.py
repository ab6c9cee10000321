"""Binarizers whose predicates say that a measurement is over a cut."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from cuefuse import Array, Binarizer, Floats, State, matrices


def is_predicate(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


class Cutter(Binarizer):
    """The state holds each predicate's column and cut, and which columns were predicates already."""

    def transform(self, state: State, X: Floats) -> Floats:
        columns, cuts = np.ravel(state["columns"]), np.ravel(state["cuts"])
        matrices.check_size(len(X), len(columns), what="The table of predicates")
        bits = np.empty((len(X), len(columns)), dtype=np.float32)
        for block in matrices.blocks(*bits.shape):
            values = X[block].take(columns, axis=1)
            bits[block] = values > cuts
            bits[block][np.isnan(values)] = np.nan
        return bits

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return [
            columns[index] if state["passed"][index] else f"{columns[index]} is over {cut:.4g}"
            for index, cut in zip(state["columns"], state["cuts"], strict=True)
        ]


class Threshold(Cutter):
    """True where a measurement is over a fixed value."""

    name = "threshold"
    over: float | Annotated[tuple[float, ...], Field(min_length=1, max_length=100)] = Field(
        default=0.0, description="The value, or several for a predicate each."
    )

    def fit(self, X: Floats, y: Array) -> State:
        state = self.given(X.shape[1])
        if isinstance(self.over, float) and 0 <= self.over < 1:
            state["passed"] = np.array([is_predicate(column) for column in X.T])
        return state

    def given(self, width: int) -> State:
        columns = np.repeat(np.arange(width), np.size(self.over))
        return {"columns": columns, "cuts": np.tile(self.over, width), "passed": np.zeros(width, dtype=bool)}


class LearnedCutter(Cutter):
    """Learns each column's cuts on its own. A column that is a predicate already passes through."""

    @abstractmethod
    def cuts(self, values: Floats, y: Array) -> Floats:
        """Where to cut one column, from its known values. At least one place."""

    def fit(self, X: Floats, y: Array) -> State:
        passed = np.array([is_predicate(column) for column in X.T])
        known = ~np.isnan(X)
        cuts = [
            np.array([0.5]) if passed[index] else self.cuts(X[known[:, index], index], y[known[:, index]])
            for index in range(X.shape[1])
        ]
        columns = np.repeat(np.arange(X.shape[1]), [len(found) for found in cuts])
        return {"columns": columns, "cuts": np.concatenate(cuts).astype(float), "passed": passed}


class Quantiles(LearnedCutter):
    """Cuts each measurement into equally full bins."""

    name = "quantiles"
    bins: int = Field(default=5, ge=2, le=100, description="Bins for each column; it gets one predicate fewer.")

    def cuts(self, values: Floats, y: Array) -> Floats:
        # Many measurements rest at one value, such as no pause at all. The bins divide the rest.
        lowest, highest = values.min(), values.max()
        shares = np.arange(1, self.bins) / self.bins
        cuts = np.quantile(values, shares, method="lower")
        if cuts[0] == lowest and lowest < highest:
            cuts[1:] = np.quantile(values[values > lowest], shares[:-1] / shares[-1], method="lower")
        below_highest = values[values < highest].max(initial=lowest)
        return np.unique(np.minimum(cuts, below_highest))


class Entropy(LearnedCutter):
    """Cuts each measurement where that best separates the classes."""

    name = "entropy"
    needs_labels = True
    bins: int = Field(default=4, ge=2, le=100, description="The most bins for each column.")

    def cuts(self, values: Floats, y: Array) -> Floats:
        from sklearn.tree import DecisionTreeClassifier

        # A cut must save more bits than it takes to say where it is. Ranks keep close values apart in the tree.
        distinct, ranks = np.unique(values, return_inverse=True)
        worth = np.log2(len(distinct)) / len(values)
        splitter = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=self.bins, min_impurity_decrease=worth)
        tree = splitter.fit(ranks[:, None], y).tree_
        below = np.sort(tree.threshold[tree.children_left > 0]).astype(int)
        return (distinct[below] + distinct[below + 1]) / 2 if below.size else np.atleast_1d(np.median(distinct))
