"""Distances between points."""

from typing import Annotated

import numpy as np
from pydantic import Field

from cuefuse import CuefuseError, Distance, Floats, matrices


class Manhattan(Distance):
    """The sum of the absolute differences."""

    name = "l1"

    def between(self, queries: Floats, items: Floats) -> Floats:
        queries, items = matrices.dense(queries), matrices.dense(items)
        distances = np.empty((len(queries), len(items)))
        for block in matrices.blocks(*items.shape, cells=1 << 16):
            for row, query in enumerate(queries):
                distances[row, block] = np.abs(items[block] - query).sum(axis=1)
        return distances


class Euclidean(Distance):
    """The length of the straight line."""

    name = "l2"

    def between(self, queries: Floats, items: Floats) -> Floats:
        # Expanding the square is one matrix product, but loses precision far from the origin.
        origin = np.nan_to_num(np.asarray(items[:1], dtype=float)).sum(axis=0)
        queries, items = queries - origin, items - origin
        squared = np.square(queries).sum(axis=1)[:, None] + np.square(items).sum(axis=1) - 2 * queries @ items.T
        return np.asarray(np.sqrt(np.maximum(squared, 0)))


class Cosine(Distance):
    """One less the cosine of the angle, from 0 to 2. A zero vector is at 1 from everything."""

    name = "cosine"

    def between(self, queries: Floats, items: Floats) -> Floats:
        queries, items = matrices.dense(queries), matrices.dense(items)
        lengths = np.outer(*(np.sqrt(np.einsum("ij,ij->i", rows, rows)) for rows in (queries, items)))
        return np.asarray(np.clip(1 - queries @ items.T / np.where(lengths == 0, 1, lengths), 0, 2))


class Mahalanobis(Distance):
    """Euclidean distance after whitening."""

    name = "mahalanobis"
    covariance: tuple[Annotated[tuple[float, ...], Field(max_length=1000)], ...] | None = Field(
        default=None, max_length=1000, description="The covariance matrix; by default that of the items."
    )

    def between(self, queries: Floats, items: Floats) -> Floats:
        if self.covariance is None:
            complete = items[~np.isnan(items).any(axis=1)]
            matrix = matrices.whitener_of(complete) if len(complete) else np.eye(items.shape[1])
        elif {len(self.covariance), *map(len, self.covariance)} != {items.shape[1]}:
            raise CuefuseError(f"The covariance must be {items.shape[1]} by {items.shape[1]}, as the vectors are.")
        else:
            stated = np.array(self.covariance)
            matrix = matrices.whitener(stated, np.sqrt(np.where(stated.diagonal() > 0, stated.diagonal(), 1)))
        return Euclidean().between(queries @ matrix, items @ matrix)
