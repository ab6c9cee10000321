"""Finding the predicate whose best single weight raises the likelihood most."""

import numpy as np

from cuefuse import Array, Floats, matrices, probability
from cuefuse_plugins.classifiers.agreement import log_loss, signs

_SHORTLIST = 192


class Candidates:
    """The predicates that have not been chosen yet.

    One pass over thousands of them costs as much as many rounds, so a round looks only at a shortlist. That is drawn
    up again once its best gain falls below what the best one left off had promised. With `centred`, the bias moves
    along with the new weight.
    """

    def __init__(self, X: Floats, y: Array, *, centred: bool) -> None:
        self.X, self.y, self.centred = X, y, centred
        self.open = np.ones(X.shape[1], dtype=bool)
        self.listed = np.empty(0, dtype=int)
        self.signs = np.empty((0, len(y)), dtype=np.float32)
        self.best_left_off = np.inf
        self.complete = X.dtype.kind != "f" or not np.isnan(X.data if matrices.is_sparse(X) else X.min()).any()

    def take_best(self, log_odds: Floats) -> tuple[int, Floats, float]:
        """Its column, its signs, and its gain in nats over all the rows."""
        chances = probability(log_odds)
        pulls = np.array([self.y - chances, chances * (1 - chances)], dtype=np.float32)
        promise = self._listed_promise(pulls)
        if promise.max(initial=-1) < self.best_left_off:
            self._draw_up(pulls)
            promise = self._listed_promise(pulls)
        # The promise is a quadratic estimate. The likeliest are measured exactly: all of them in a small table.
        finalists = np.argsort(-promise, kind="stable")[: max(3, 200_000 // len(self.y))]
        finalists = finalists[promise[finalists] >= 0]
        gains = self._exact_gains(self.signs[finalists], log_odds, pulls[1])
        best = finalists[gains.round(6).argmax()]
        self.open[self.listed[best]] = False
        return int(self.listed[best]), self.signs[best], float(gains.max())

    def _promise(self, slope: Floats, weighted_sum: Floats, weighted_squares: Floats, total: float) -> Floats:
        curvature = weighted_squares - (weighted_sum**2 / max(total, 1e-12) if self.centred else 0)
        return np.asarray(slope**2 / (2 * np.maximum(curvature, 0) + 1))

    def _listed_promise(self, pulls: Floats) -> Floats:
        total = float(pulls[1].sum())
        squares = np.array(total) if self.complete else np.abs(self.signs) @ pulls[1]
        weighted_sum = self.signs @ pulls[1] if self.centred else np.zeros(1)
        return np.where(self.open[self.listed], self._promise(self.signs @ pulls[0], weighted_sum, squares, total), -1)

    def _draw_up(self, pulls: Floats) -> None:
        true, known = self._sums(pulls)
        signed = 2 * true - known
        promise = np.where(self.open, self._promise(signed[0], signed[1], known[1], float(pulls[1].sum())), -1)
        order = np.argsort(-promise, kind="stable")
        self.listed, self.best_left_off = np.sort(order[:_SHORTLIST]), promise[order[_SHORTLIST:]].max(initial=0)
        self.signs = signs(self.X[:, self.listed]).astype(np.float32, copy=False)

    def _sums(self, pulls: Floats) -> tuple[Floats, Floats]:
        """For every predicate, the sum of each pull over the rows where it is true, and where it is known."""
        true = np.zeros((2, self.X.shape[1]))
        known = true + pulls.sum(axis=1, keepdims=True, dtype=float)
        if matrices.is_sparse(self.X) and self.complete:
            return np.array([pull @ self.X for pull in pulls]), known
        for block in matrices.blocks(*self.X.shape, cells=1 << 17):
            bits = matrices.dense(self.X[block])
            if not self.complete:
                known -= pulls[:, block] @ np.isnan(bits)
                bits = np.nan_to_num(bits)
            true += pulls[:, block] @ bits
        return true, known

    def _exact_gains(self, S: Floats, log_odds: Floats, variances: Floats) -> Floats:
        if self.centred:
            S = S - (S @ variances / max(variances.sum(), 1e-12))[:, None]
        log_odds, y = log_odds.astype(np.float32), self.y.astype(np.float32)
        weights = np.zeros((len(S), 1), dtype=np.float32)
        for _ in range(20):
            chances = probability(log_odds + weights * S)
            slope, curvature = np.vecdot(S, y - chances), np.vecdot(S * S, chances * (1 - chances)) + 1e-6
            weights[:, 0] += np.clip(slope / curvature, -1, 1)
            if (slope**2 / curvature).max() < 1e-2:
                break
        return np.maximum(log_loss(log_odds, y) - log_loss(log_odds + weights * S, y), 0)
