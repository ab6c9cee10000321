"""Finding the predicate whose best single weight raises the likelihood most."""

import numpy as np

from cuefuse import Array, Floats, matrices, probability
from cuefuse_plugins.classifiers.agreement import log_loss, signs

_SHORTLIST = 192


class PredicateSearch:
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
        derivatives = np.array([self.y - chances, chances * (1 - chances)], dtype=np.float32)
        estimates = self._listed_estimates(derivatives)
        if estimates.max(initial=-1) < self.best_left_off:
            self._refill_shortlist(derivatives)
            estimates = self._listed_estimates(derivatives)
        # The estimates are quadratic. The likeliest are measured exactly: all of them in a small table.
        finalists = np.argsort(-estimates, kind="stable")[: max(3, 200_000 // len(self.y))]
        finalists = finalists[estimates[finalists] >= 0]
        gains = self._exact_gains(self.signs[finalists], log_odds, derivatives[1])
        best = finalists[gains.round(6).argmax()]
        self.open[self.listed[best]] = False
        return int(self.listed[best]), self.signs[best], float(gains.max())

    def _estimated_gains(self, slope: Floats, weighted_sum: Floats, weighted_squares: Floats, total: float) -> Floats:
        curvature = weighted_squares - (weighted_sum**2 / max(total, 1e-12) if self.centred else 0)
        return np.asarray(slope**2 / (2 * np.maximum(curvature, 0) + 1))

    def _listed_estimates(self, derivatives: Floats) -> Floats:
        total = float(derivatives[1].sum())
        squares = np.array(total) if self.complete else np.abs(self.signs) @ derivatives[1]
        weighted_sum = self.signs @ derivatives[1] if self.centred else np.zeros(1)
        return np.where(
            self.open[self.listed], self._estimated_gains(self.signs @ derivatives[0], weighted_sum, squares, total), -1
        )

    def _refill_shortlist(self, derivatives: Floats) -> None:
        true, known = self._sums(derivatives)
        signed = 2 * true - known
        estimates = np.where(
            self.open, self._estimated_gains(signed[0], signed[1], known[1], float(derivatives[1].sum())), -1
        )
        order = np.argsort(-estimates, kind="stable")
        self.listed, self.best_left_off = np.sort(order[:_SHORTLIST]), estimates[order[_SHORTLIST:]].max(initial=0)
        self.signs = signs(self.X[:, self.listed]).astype(np.float32, copy=False)

    def _sums(self, derivatives: Floats) -> tuple[Floats, Floats]:
        """For every predicate, the sum of each derivative over the rows where it is true, and where it is known."""
        true = np.zeros((2, self.X.shape[1]))
        known = true + derivatives.sum(axis=1, keepdims=True, dtype=float)
        if matrices.is_sparse(self.X) and self.complete:
            return np.array([derivative @ self.X for derivative in derivatives]), known
        for block in matrices.blocks(*self.X.shape, cells=1 << 17):
            bits = matrices.dense(self.X[block])
            if not self.complete:
                known -= derivatives[:, block] @ np.isnan(bits)
                bits = np.nan_to_num(bits)
            true += derivatives[:, block] @ bits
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
