"""Predicates about how a measurement changes across the candidate."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field, NonNegativeInt

from cuefuse import Array, Binarizer, CuefuseError, Floats, State, Use


class Change(Binarizer):
    """Cuts the change from a measurement before the candidate to the same one after it."""

    name = "change"
    pairs: tuple[tuple[NonNegativeInt, NonNegativeInt], ...] | None = Field(
        default=None,
        max_length=10_000,
        description="The positions of each (before, after) pair of columns; by default (0, 1), (2, 3) and so on.",
    )
    absolute: bool = Field(default=False, description="Cut the size of the change, whichever way it goes.")
    cut: Use[Binarizer] = Field(
        default="quantiles", validate_default=True, description="Cuts the changes, and the columns that are in no pair."
    )

    def fit(self, X: Floats, y: Array) -> State:
        return {"cut": self.cut.fit(self._changes(X), y)}

    def given(self, width: int) -> State | None:
        state = self.cut.given(sum(map(len, self._layout(width))))
        return None if state is None else {"cut": state}

    def transform(self, state: State, X: Floats) -> Floats:
        return self.cut.transform(state["cut"], self._changes(X))

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        pairs, alone = self._layout(len(columns))
        noun = "the size of the change" if self.absolute else "the rise"
        changes = [f"{noun} from {columns[before]} to {columns[after]}" for before, after in pairs]
        return self.cut.describe(state["cut"], [*changes, *(columns[index] for index in alone)])

    def _layout(self, width: int) -> tuple[Array, Array]:
        """The pairs, and the columns that are in none."""
        if self.pairs and (last := max(map(max, self.pairs))) >= width:
            raise CuefuseError(f"change pairs the column at position {last}, but there are only {width}.")
        pairs = np.reshape(np.arange(width - width % 2) if self.pairs is None else self.pairs, (-1, 2)).astype(int)
        return pairs, np.setdiff1d(np.arange(width), pairs)

    def _changes(self, X: Floats) -> Floats:
        pairs, alone = self._layout(X.shape[1])
        changes = X[:, pairs[:, 1]] - X[:, pairs[:, 0]]
        return np.hstack([np.abs(changes) if self.absolute else changes, X[:, alone]])
