"""Products of columns."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, islice

import numpy as np
from pydantic import Field

from cuefuse import Array, CuefuseError, Floats, State, Transform, matrices

_MOST_TERMS = 100_000


class Polynomial(Transform):
    """Adds products of the columns, which turns a linear classifier into a generalised linear discriminant."""

    name = "polynomial"
    degree: int = Field(default=2, ge=1, le=6, description="The most columns in a product.")
    powers: bool = Field(default=True, description="Whether a column is also multiplied by itself.")

    def fit(self, X: Floats, y: Array) -> State:
        return {}

    def transform(self, state: State, X: Floats) -> Floats:
        terms = self._terms(X.shape[1])
        matrices.check_size(len(X), len(terms), what="The table of products")
        products = np.empty((len(X), len(terms)), dtype=X.dtype, order="F")
        for index, term in enumerate(terms):
            products[:, index] = X[:, term].prod(axis=1)
        return products

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return [" × ".join(columns[index] for index in term) for term in self._terms(len(columns))]

    def _terms(self, width: int) -> list[tuple[int, ...]]:
        choose = combinations_with_replacement if self.powers else combinations
        every = (term for size in range(1, self.degree + 1) for term in choose(range(width), size))
        terms = list(islice(every, _MOST_TERMS + 1))
        if len(terms) > _MOST_TERMS:
            raise CuefuseError(f"{width} columns at degree {self.degree} make over {_MOST_TERMS:,} products.")
        return terms
