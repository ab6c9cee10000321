"""Distances between histograms, each of which is first scaled to sum to 1."""

import numpy as np
from pydantic import Field

from cuefuse import CuefuseError, Distance, Floats
from cuefuse_plugins.distances.vectors import Manhattan


def _shares(histograms: Floats) -> Floats:
    """An empty histogram counts as flat."""
    histograms = np.asarray(histograms, dtype=float)
    if (histograms < 0).any():
        raise CuefuseError("This distance compares histograms, which have no negative values.")
    histograms = histograms + (histograms.sum(axis=1, keepdims=True) == 0)
    return np.asarray(histograms / histograms.sum(axis=1, keepdims=True))


class EarthMovers(Distance):
    """Earth mover's distance: the least mass times bins moved that turns one histogram into the other."""

    name = "emd"

    def between(self, queries: Floats, items: Floats) -> Floats:
        return Manhattan().between(_shares(queries).cumsum(axis=1), _shares(items).cumsum(axis=1))


class KullbackLeibler(Distance):
    """The Kullback-Leibler divergence of the query from the item, in nats."""

    name = "kl"
    symmetric: bool = Field(default=False, description="Take the mean of the two directions.")
    floor: float = Field(default=1e-10, gt=0, le=0.1, description="The share that an empty bin is taken to have.")

    def between(self, queries: Floats, items: Floats) -> Floats:
        queries, items = _shares(queries), _shares(items)
        forward = self._divergence(queries, items)
        return (forward + self._divergence(items, queries).T) / 2 if self.symmetric else forward

    def _divergence(self, p: Floats, q: Floats) -> Floats:
        log_p, log_q = np.log(np.maximum(p, self.floor)), np.log(np.maximum(q, self.floor))
        return np.asarray(np.maximum((p * log_p).sum(axis=1)[:, None] - p @ log_q.T, 0))
