"""Fitting a two-class SVM by handing libsvm only the rows that may be support vectors.

libsvm spends its time working out kernel values one at a time, mostly for rows that end up outside the margin. Here
it gets a small set of rows with their kernel ready-made by BLAS. The rows that its answer leaves inside the margin
join the set, until there are none: then the answer is that of the whole problem.
"""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from cuefuse import Array, Floats
from cuefuse_plugins.classifiers.kernels import Kernel

_LARGEST = 12_000
"""The most rows in the set. Their kernel takes 1.2 GB."""
_TOLERANCE = 1e-3
"""libsvm's own."""
_NEAR = 1.15
"""Rows this close to the margin, which is at 1, are kept in the set too, as the next answer may need them."""


class Machine(NamedTuple):
    """The decision is `kernel(x, X[support]) @ weights + bias`."""

    support: Array
    weights: Floats
    bias: float

    @classmethod
    def of(cls, fitted: Any, rows: Array) -> "Machine":
        return cls(rows[fitted.support_], np.ravel(fitted.dual_coef_), float(np.ravel(fitted.intercept_)[0]))


def fit_whole(svc: Any, X: Floats, y: Array, kernel: Kernel, costs: Floats) -> Machine:
    """Leaves it all to `svc`, a class like scikit-learn's SVC. `costs` holds each class's C."""
    weights = None if costs[0] == costs[1] else {0: 1.0, 1: costs[1] / costs[0]}
    return Machine.of(svc(C=costs[0], class_weight=weights, **asdict(kernel)).fit(X, y), np.arange(len(y)))


def fit_active_set(X: Floats, y: Array, kernel: Kernel, costs: Floats) -> Machine:
    from sklearn import config_context
    from sklearn.svm import SVC

    space = np.empty(min(len(y), _LARGEST) ** 2)  # memory is taken only as it is written, and then used again
    active = _first_guess(X, y)
    for attempt in range(30):
        rough = attempt == 0 and len(active) < len(y)
        solver = SVC(kernel="precomputed", class_weight=dict(enumerate(costs)), tol=0.1 if rough else _TOLERANCE)
        with config_context(assume_finite=True):
            machine = Machine.of(solver.fit(kernel.gram(X[active], space=space), y[active]), active)
        if len(active) == len(y):
            return machine
        margins = (2 * y - 1) * (kernel.weighted_sums(X, X[machine.support], machine.weights) + machine.bias)
        waiting = np.setdiff1d(np.flatnonzero(margins < _NEAR), active)
        if not rough and (margins[waiting] >= 1 - _TOLERANCE).all():
            return machine
        if attempt < 4:  # after that the set only grows, so that it cannot go round in circles
            active = np.union1d(machine.support, active[margins[active] < _NEAR])
        room = min(max(1000, len(machine.support) * 3 // 4), _LARGEST - len(active))
        if room <= 0:
            break
        active = np.union1d(active, waiting[np.argsort(margins[waiting], kind="stable")[:room]])
    del space
    return fit_whole(SVC, X, y, kernel, costs)


def _first_guess(X: Floats, y: Array) -> Array:
    """The rows that a linear discriminant finds hardest, and some of each class at random."""
    if len(y) <= 2500:
        return np.arange(len(y))
    centred = np.subtract(X, X.mean(axis=0), dtype=np.float32)
    direction = y.astype(np.float32) @ centred
    if X.shape[1] <= 1000:
        scatter = centred.T @ centred
        direction = np.linalg.solve(scatter + np.diag(scatter.diagonal() / 20 + 1e-6), direction)
    scores = centred @ direction
    margins = (2 * y - 1) * (scores - np.quantile(scores, 1 - y.mean()))
    hardest = np.argsort(margins, kind="stable")[: int(np.clip(4 * (margins < 0).sum(), 1000, 4500))]
    random = np.random.default_rng(0)
    return np.union1d(hardest, np.concatenate([random.permutation(np.flatnonzero(y == c))[:300] for c in (0, 1)]))
