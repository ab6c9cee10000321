"""The four kernels, each as one matrix product."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from cuefuse import Floats, matrices


@dataclass(frozen=True)
class Kernel:
    """Named and parameterised as in libsvm."""

    kernel: str
    gamma: float
    degree: int
    coef0: float

    def gram(self, rows: Floats, *, space: Floats) -> Floats:
        """The kernel of every pair of rows, written into the start of the flat array `space`."""
        left, right = self._factors(rows, rows)
        gram = space[: len(rows) ** 2].reshape(len(rows), len(rows))
        for down, across in combinations_with_replacement(matrices.blocks(len(rows), 1, cells=384), 2):
            tile = self._finish(left[down] @ right[across].T)
            gram[down, across], gram[across, down] = tile, tile.T
        return gram

    def weighted_sums(self, rows: Floats, vectors: Floats, weights: Floats) -> Floats:
        """`gram(rows, vectors) @ weights`, a tile at a time so that the work stays in the processor's cache."""
        if self.kernel == "linear":
            return np.asarray(rows @ (vectors.T @ weights))
        left, right = self._factors(rows, vectors)
        weights, sums = weights.astype(left.dtype), np.zeros((len(rows), *weights.shape[1:]))
        for down in matrices.blocks(len(rows), 1, cells=1024):
            for across in matrices.blocks(len(vectors), 1, cells=512):
                sums[down] += self._finish(left[down] @ right[across].T) @ weights[across]
        return sums

    def _factors(self, rows: Floats, others: Floats) -> tuple[Floats, Floats]:
        """Two matrices whose product is the argument of the kernel's outer function."""
        if self.kernel == "linear":
            return rows.astype(float), others.astype(float)
        if self.kernel != "rbf":
            left = np.column_stack([self.gamma * rows.astype(float), np.full(len(rows), self.coef0)])
            return left, np.column_stack([others, np.ones(len(others))])
        origin, scale = others.mean(axis=0) if len(others) else 0, np.sqrt(2 * self.gamma).item()
        rows, others = (rows - origin) * scale, (others - origin) * scale
        row_halves, other_halves = np.vecdot(rows, rows) / 2, np.vecdot(others, others) / 2
        # Single precision doubles the speed, but small tables need no speed and far-flung rows need the digits.
        quick = len(rows) * len(others) > 1_000_000 and other_halves.max() < 100
        precision = np.float32 if quick else np.float64
        left = np.hstack([rows, -row_halves[:, None], np.ones((len(rows), 1))], dtype=precision)
        return left, np.hstack([others, np.ones((len(others), 1)), -other_halves[:, None]], dtype=precision)

    def _finish(self, products: Floats) -> Floats:
        if self.kernel == "rbf":
            # The floor keeps clear of subnormal numbers, which are many times slower.
            return np.asarray(np.exp(np.clip(products, -60, 0, out=products), out=products))
        if self.kernel == "sigmoid":
            return np.asarray(np.tanh(products, out=products))
        if self.kernel == "poly":
            return np.asarray(math.prod([products] * self.degree))
        return products
