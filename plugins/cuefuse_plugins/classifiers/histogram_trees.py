"""Grows the trees of gradient boosting from histograms of binned columns, the best split first.

scikit-learn's HistGradientBoostingClassifier grows the same trees, but has no public way to read them, and a model file
needs them as arrays.
"""

from dataclasses import dataclass

import numpy as np

from cuefuse import Array, Floats, State, matrices

_LEAST_CURVATURE = 1e-3
_PACKED = ("left", "column", "missing_left", "gain", "value")


class Binned:
    """A table with the number of its bin for each value. `cuts` are the bins' tops, and one more bin holds NaN."""

    def __init__(self, X: Floats, bins: int) -> None:
        found = [_cuts(values[~np.isnan(values)], bins) for values in X.T]
        self.missing = max(map(len, found)) + 1
        self.cuts = np.array([np.pad(cuts, (0, self.missing - len(cuts)), constant_values=np.inf) for cuts in found])
        self.bins: Array = np.empty(X.shape, np.uint8)
        for column, cuts in enumerate(self.cuts):
            self.bins[:, column] = np.searchsorted(cuts, X[:, column])  # NaN sorts after infinity

    def histogram(self, rows: Array, terms: Floats) -> Floats:
        """The sum of these rows' terms in each bin, with shape (terms, columns, bins)."""
        from scipy.sparse import csc_array

        width, size = self.bins.shape[1], self.cuts.size + len(self.cuts)
        offsets, sums = np.arange(0, size, self.missing + 1, dtype=np.int32), np.zeros((size, terms.shape[1]))
        for block in matrices.blocks(len(rows), width, cells=1 << 18):
            cells = (self.bins[rows[block]] + offsets).ravel()
            starts = np.arange(0, len(cells) + 1, width, dtype=np.int32)
            sums += csc_array((np.ones(len(cells)), cells, starts), (size, len(starts) - 1)) @ terms[rows[block]]
        return np.ascontiguousarray(sums.T).reshape(-1, width, self.missing + 1)


def _cuts(values: Floats, bins: int) -> Floats:
    """Between every two values if they are few, and else at equal shares of the rows."""
    ordered = np.sort(values).astype(float)
    if len(distinct := np.unique(ordered)) <= bins:
        return np.asarray((distinct[1:] + distinct[:-1]) / 2)
    return np.unique(np.quantile(ordered, np.arange(1, bins) / bins, method="averaged_inverted_cdf"))


@dataclass
class _Node:
    """A leaf, with its best split, until it is given the number of its `left` child. The right one comes next."""

    rows: Array
    histogram: Floats | None
    value: float
    depth: int
    gain: float = 0.0
    column: int = 0
    bin: int = 0
    missing_left: bool = False
    left: int = 0


@dataclass(frozen=True)
class Grower:
    """The settings are those of `boosting`."""

    table: Binned
    leaves: int
    depth: int
    leaf_rows: int
    penalty: float
    column_share: float
    random: np.random.Generator

    def tree(self, slopes: Floats, curvatures: Floats) -> tuple[State, Floats]:
        """One Newton step on a loss with these derivatives: the nodes, as `forest.pack` takes them, and each row's."""
        terms, rows = np.column_stack([slopes, curvatures, np.ones(len(slopes))]), np.arange(len(slopes))
        nodes = [self._node(rows, self.table.histogram(rows, terms), depth=0)]
        for _ in range(self.leaves - 1):
            best = max((node for node in nodes if not node.left), key=lambda node: node.gain)
            if best.gain <= 0 or best.histogram is None:
                break
            bins = self.table.bins[best.rows, best.column]
            goes_left = np.where(bins == self.table.missing, best.missing_left, bins <= best.bin)
            sides = best.rows[goes_left], best.rows[~goes_left]
            # The larger side's histogram is what the smaller one leaves of its parent's.
            fewer = min(sides, key=len)
            counted = self.table.histogram(fewer, terms)
            rest, best.left, best.histogram = best.histogram - counted, len(nodes), None
            nodes += [self._node(side, counted if side is fewer else rest, best.depth + 1) for side in sides]
        steps = np.empty(len(rows))
        for leaf in (node for node in nodes if not node.left):
            steps[leaf.rows] = leaf.value
        tree = {key: np.array([getattr(node, key) for node in nodes]) for key in _PACKED}
        cuts = np.array([self.table.cuts[node.column, node.bin] for node in nodes])
        return tree | {"right": tree["left"] + 1, "cut": cuts}, steps

    def _node(self, rows: Array, histogram: Floats, depth: int) -> _Node:
        total = histogram[:, 0].sum(axis=1)
        node = _Node(rows, histogram, -total[0] / max(total[1] + self.penalty, _LEAST_CURVATURE), depth)
        if depth == self.depth or len(rows) < 2 * self.leaf_rows:
            return node
        width = histogram.shape[1]
        columns = np.sort(self.random.permutation(width)[: int(np.ceil(self.column_share * width))])
        known, missing = histogram[:, columns, :-1].cumsum(axis=2), histogram[:, columns, -1:]
        # The sums on the left of each cut, with the missing rows on the right, and then with them on the left.
        left = np.stack([known, known + missing] if missing[2].any() else [known], axis=1)
        gains = self._worth(left) + self._worth(total[:, None, None, None] - left) + total[0] * node.value
        side, place, node.bin = map(int, np.unravel_index(gains.argmax(), gains.shape))
        node.gain, node.column = float(gains[side, place, node.bin]), int(columns[place])
        # Where training had none, missing values go with most of the rows.
        node.missing_left = bool(side if missing[2, place, 0] else 2 * known[2, place, node.bin] > len(rows))
        return node

    def _worth(self, sums: Floats) -> Floats:
        """Twice the fall in the loss that a leaf with these sums brings; minus infinity where it would be too small."""
        slope, curvature, count = sums
        worth = slope**2 / (np.maximum(curvature, _LEAST_CURVATURE) + self.penalty)
        return np.where((count >= self.leaf_rows) & (curvature >= _LEAST_CURVATURE), worth, -np.inf)
