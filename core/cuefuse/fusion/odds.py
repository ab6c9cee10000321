"""Moving between decision values, log-probabilities and log-odds, and pooling scores into probabilities."""

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.fusion.matrices import solver_threads

SMALLEST = 1e-12
"""Probabilities are kept above this, so that their logarithms stay finite."""
FEW_A_CLASS = 6


def log(probabilities: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(probabilities, SMALLEST))
    return logs


def probability(log_odds: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def per_class(decisions: Floats) -> Floats:
    """Decision values with shape (rows, classes), whichever of their two shapes they came in."""
    decisions = np.asarray(decisions, dtype=float)
    return np.column_stack([-decisions, decisions]) / 2 if decisions.ndim == 1 else decisions


def as_decisions(scores: Floats) -> Floats:
    """The reverse of `per_class`: one value a row where there are two classes."""
    return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores


def normalised(scores: Floats) -> Floats:
    """Log-probabilities, from scores that are right up to a constant along the last axis. NaN stays NaN."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logs


def log_odds(log_probabilities: Floats) -> Floats:
    """Of class 1 with shape (rows,) for two classes; else of each class against the rest."""
    if log_probabilities.shape[1] == 2:
        return as_decisions(log_probabilities)
    return against_the_rest(log_probabilities)


def against_the_rest(log_probabilities: Floats) -> Floats:
    """The log-odds of each class, with shape (rows, classes) even for two."""
    return log_probabilities - log(-np.expm1(log_probabilities))


def from_log_odds(values: Floats) -> Floats:
    """The reverse of `log_odds`."""
    with np.errstate(invalid="ignore"):
        return normalised(per_class(values) if values.ndim == 1 else -np.logaddexp(0, -values))


def log_prior(y: Array, classes: int) -> Floats:
    """How common each class is. Half a count keeps an unseen class possible."""
    return normalised(np.log(np.bincount(y[y >= 0], minlength=classes) + 0.5))


def are_few(y: Array, classes: int) -> bool:
    """Whether held-out rows are too few to learn weights from. Leaving one out then tilts a fit against its class."""
    return len(y) < FEW_A_CLASS * classes


def fit_pool(
    scores: Floats, y: Array, *, usual: Floats, penalty: float, least: float, offset: Floats
) -> tuple[Floats, Floats]:
    """A weight for each source and a bias for each class, so that the weighted sum plus `offset` best predicts `y`.

    `scores` has shape (rows, sources, classes). Weights are `least` or more, and are drawn toward `usual` by
    `penalty`, which matters only where rows are few.
    """
    from scipy.optimize import minimize

    if len(y) > 100_000:  # so few numbers are settled long before that
        rows = np.random.default_rng(0).choice(len(y), 100_000, replace=False)
        scores, y = scores[rows], y[rows]
    count, sources, classes = scores.shape
    evidence = np.ascontiguousarray((scores - scores.mean(axis=2, keepdims=True)).transpose(1, 2, 0))
    # Platt's soft targets keep the weights finite where the classes separate.
    doubt = 1 / (np.bincount(y, minlength=classes)[y] + 2)
    targets = np.where(np.arange(classes)[:, None] == y, 1 - doubt, doubt / (classes - 1))
    centre = np.concatenate([usual, np.zeros(classes)])

    def loss(values: Floats) -> tuple[float, Floats]:
        logs = normalised((np.tensordot(values[:sources], evidence, 1) + (values[sources:] + offset)[:, None]).T).T
        errors, pull = np.exp(logs) - targets, values - centre
        slope = np.concatenate([np.tensordot(evidence, errors, 2), errors.sum(axis=1)]) + penalty * pull
        return float(penalty * pull @ pull / 2 - np.vdot(targets, logs)) / max(count, 1), slope / max(count, 1)

    bounds = [(least, None)] * sources + [(None, None)] * classes
    with solver_threads(evidence):
        best = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:sources], best[sources:]
