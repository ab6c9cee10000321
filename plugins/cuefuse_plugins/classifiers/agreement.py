"""The two-class maximum entropy model: log-odds that are a weighted sum of predicates' signs.

A sign is 2g - 1 for a predicate bit g, and 0 where the predicate is unknown.
"""

from dataclasses import dataclass

import numpy as np

from cuefuse import Array, Floats
from cuefuse.fusion import matrices


def signs(bits: Floats) -> Floats:
    values = 2 * matrices.dense(bits) - 1
    values[np.isnan(values)] = 0
    return values


def chance(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def log_loss(log_odds: Floats, y: Array) -> float:
    """The sum over rows, in nats."""
    return float(np.logaddexp(0, np.where(y, -log_odds, log_odds)).sum(dtype=float))


@dataclass(frozen=True)
class Prior:
    """A Gaussian prior on the weights, which keeps them finite where a predicate is never wrong."""

    centre: Floats
    strength: float

    def cost(self, weights: Floats) -> float:
        return float(self.strength * np.sum((weights - self.centre) ** 2) / 2)

    def slope(self, weights: Floats) -> Floats:
        return self.strength * (weights - self.centre)


def solve_quickly(S: Floats, y: Array, prior: Prior, *, iterations: int) -> Floats:
    """The optimum by L-BFGS, for signs `S` of shape (rows, predicates)."""
    from scipy.optimize import minimize

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = (S @ weights.astype(S.dtype)).astype(float)
        slope = (chance(log_odds) - y).astype(S.dtype) @ S + prior.slope(weights)
        return (log_loss(log_odds, y) + prior.cost(weights)) / len(y), slope / len(y)

    options = {"maxiter": iterations, "ftol": 1e-14, "gtol": 1e-9}
    best: Floats = minimize(loss, np.zeros(S.shape[1]), jac=True, method="L-BFGS-B", options=options).x
    return best
