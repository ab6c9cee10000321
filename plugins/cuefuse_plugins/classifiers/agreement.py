"""The two-class maximum entropy model, and its solvers.

A feature fires when its predicate agrees with the label, so the log-odds are a weighted sum of signs: 2g - 1 for a
predicate bit g, and 0 where it is unknown. `S` holds signs with shape (predicates, rows), and `y` is 0 or 1.
"""

from dataclasses import dataclass

import numpy as np

from cuefuse import Array, CuefuseError, Floats, matrices, probability

_WIDEST_FOR_NEWTON = 1000


def signs(bits: Floats) -> Floats:
    """`S`, from bits of shape (rows, predicates)."""
    values: Floats = np.multiply(matrices.dense(bits).T, 2, order="C")
    values -= 1
    values[np.isnan(values)] = 0
    return values


def log_loss(log_odds: Floats, y: Array) -> Floats:
    """In nats, summed over the last axis."""
    against = log_odds * (1 - 2 * y)
    return np.asarray((np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))).sum(axis=-1, dtype=float))


@dataclass(frozen=True)
class Prior:
    """A Gaussian prior on each weight."""

    centre: Floats
    strength: Floats

    def cost(self, weights: Floats) -> float:
        return float(self.strength @ (weights - self.centre) ** 2 / 2)

    def slope(self, weights: Floats) -> Floats:
        return self.strength * (weights - self.centre)


def _loss_and_slope(S: Floats, y: Array, prior: Prior, weights: Floats) -> tuple[float, Floats, Floats]:
    """The penalised loss, its gradient, and each row's probability."""
    log_odds = (weights.astype(S.dtype) @ S).astype(float)
    chances = probability(log_odds)
    slope = S @ (chances - y).astype(S.dtype) + prior.slope(weights)
    return float(log_loss(log_odds, y)) + prior.cost(weights), slope, chances


def solve_fast(S: Floats, y: Array, prior: Prior, start: Floats, *, iterations: int, within: float = 1e-12) -> Floats:
    """Newton's method until the loss is `within` that many nats of its optimum; L-BFGS for very many predicates."""
    if len(S) > _WIDEST_FOR_NEWTON:
        from scipy.optimize import minimize

        def objective(weights: Floats) -> tuple[float, Floats]:
            return _loss_and_slope(S, y, prior, weights)[:2]

        return np.asarray(minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": iterations}).x)

    weights, curvature, previous = start, None, np.inf
    loss, slope, chances = _loss_and_slope(S, y, prior, weights)
    for _ in range(iterations):
        # The Hessian is the costly part, so it is kept for as long as it gives quick progress.
        if curvature is None or slope @ np.linalg.solve(curvature, slope) > previous / 10:
            curvature = _hessian(S, chances) + np.diag(prior.strength)
        step = np.linalg.solve(curvature, slope)
        previous = float(slope @ step)
        if previous / 2 < within:
            break
        for share in 0.25 ** np.arange(8):
            tried = _loss_and_slope(S, y, prior, weights - share * step)
            if tried[0] < loss:
                break
        else:
            break
        weights, (loss, slope, chances) = weights - share * step, tried
    return weights


def _hessian(S: Floats, chances: Floats) -> Floats:
    deviations, hessian = np.sqrt(chances * (1 - chances)).astype(S.dtype), np.zeros((len(S), len(S)))
    for block in matrices.blocks(S.shape[1], len(S), cells=1 << 18):
        scaled = S[:, block] * deviations[block]
        hessian += scaled @ scaled.T
    # Predicates may repeat each other.
    return hessian + np.diag(hessian.diagonal() * 1e-6 + 1e-9)


def solve_by_scaling(S: Floats, y: Array, prior: Prior, start: Floats, *, iterations: int) -> Floats:
    """Generalised iterative scaling: each weight gains ln(empirical / model expectation) / most features active."""
    if np.abs(S).max() > 1:
        raise CuefuseError("Iterative scaling needs predicates, from 0 to 1. Give it a binarizer.")
    S = S.astype(float)
    for_yes, for_no = (S != 0) * (1 + S) / 2, (S != 0) * (1 - S) / 2
    most_active = max(for_yes.sum(axis=0).max(), for_no.sum(axis=0).max(), 1.0)
    empirical, weights = for_yes @ y + for_no @ (1 - y) + 1e-12, start
    for _ in range(iterations):
        chances = probability(weights @ S)
        expected = for_yes @ chances + for_no @ (1 - chances) + 1e-12
        step = np.log(empirical / expected) / most_active
        for _ in range(8 if prior.strength.any() else 0):  # with a prior, the step has no closed form
            grown = expected * np.exp(most_active * step)
            step -= (grown + prior.slope(weights + step) - empirical) / (most_active * grown + prior.strength)
        weights = weights + step
        if np.abs(step).max() < 1e-10:
            break
    return weights
