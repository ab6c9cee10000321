"""Binarizers whose predicates say that a measurement is over a cut."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from cuefuse import Array, Binarizer, Floats, State
from cuefuse.fusion import matrices


def exceeds(values: Floats, cuts: Floats) -> Floats:
    """Predicates that are unknown where the value is missing."""
    bits = (values > cuts).astype(np.float32)
    bits[np.isnan(values)] = np.nan
    return bits


def is_predicate(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


class Cutter(Binarizer):
    """Cuts each column on its own. A column that is a predicate already passes through, with its own words."""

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

    def transform(self, state: State, X: Floats) -> Floats:
        columns, cuts = np.ravel(state["columns"]), np.ravel(state["cuts"])
        matrices.check_size(len(X), len(columns), what="The table of predicates")
        bits = np.empty((len(X), len(columns)), dtype=np.float32)
        for block in matrices.blocks(*bits.shape):
            bits[block] = exceeds(X[block][:, columns], cuts)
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

    def cuts(self, values: Floats, y: Array) -> Floats:
        return np.atleast_1d(self.over)

    def fit(self, X: Floats, y: Array) -> State:
        passed = np.array([is_predicate(column) for column in X.T])
        return self.given(X.shape[1]) | {"passed": passed & (np.size(self.over) == 1 and 0 <= np.max(self.over) < 1)}

    def given(self, width: int) -> State:
        columns = np.repeat(np.arange(width), np.size(self.over))
        return {"columns": columns, "cuts": np.tile(self.over, width), "passed": np.zeros(width, dtype=bool)}


class Quantiles(Cutter):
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
