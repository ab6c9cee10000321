"""The least-squares SVM, which is ridge regression on the classes. It is solved in one step, so it is quick to tune."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, matrices, odds
from cuefuse_plugins.classifiers.kernels import Kernel
from cuefuse_plugins.classifiers.linear import weight_lines

PENALTIES = (0.3, 0.03, 3.0)
MOST_TO_CHOOSE, MOST_FOR_RBF = 5000, 1500
"""The most rows on which settings are chosen, and on which the rbf kernel is among them."""
MARGIN = 4.0
"""The decision value of a row that fits its class exactly."""


class LeastSquares(Classifier):
    """A least-squares SVM: the classifier for embeddings and few examples. Every class counts the same."""

    name = "least_squares"
    kernel: Literal["linear", "rbf"] | None = Field(
        default=None, description="The kernel. By default a fusion chooses it; alone it is linear."
    )
    penalty: float | None = Field(
        default=None,
        ge=1e-6,
        le=1e6,
        description="The L2 penalty, as a share of the rows' variance: larger is smoother. By default a fusion "
        f"chooses it; alone it is {PENALTIES[0]}.",
    )

    def alternatives(self, rows: int, columns: int) -> Sequence[Self]:
        # Rows that are fewer than the columns can be parted by a plane, which also holds up better on unlike rows.
        kernels = [self.kernel] if self.kernel else ["linear", "rbf"][: 1 + (columns < rows <= MOST_FOR_RBF)]
        penalties = [self.penalty] if self.penalty else PENALTIES
        found = [self.model_copy(update={"kernel": k, "penalty": p}) for k in kernels for p in penalties]
        return found if rows <= MOST_TO_CHOOSE else [self]

    def fit(self, X: Floats, y: Array) -> State:
        counts = np.bincount(y)
        say = len(y) / len(counts) / counts[y]
        roots, penalty = np.sqrt(say)[:, None], self.penalty or PENALTIES[0]
        targets = MARGIN * roots * (np.eye(len(counts))[y] - 1 / len(counts))
        centre = say @ X / len(y)
        rows = (X - centre.astype(X.dtype)) * roots.astype(X.dtype)
        variance = float(np.vecdot(rows, rows).mean()) or 1.0
        if self.kernel == "rbf":
            matrices.check_size(len(y), 4 * len(y), what="The kernel's table")
            gram = _rbf(gamma := 0.5 / variance).gram(X, space=np.empty(len(y) ** 2))
            means = gram @ say / len(y)
            centred = (gram - means - means[:, None] + say @ means / len(y)) * roots * roots.T
            weights = roots * _solved(centred, penalty * (float(centred.diagonal().mean()) or 1.0), targets)
            return {
                "vectors": X.copy(),
                "gamma": gamma,
                "weights": weights,
                "bias": -means @ weights,
                "penalty": penalty,
            }
        if len(y) < X.shape[1]:
            weights = rows.T @ _solved(rows @ rows.T, penalty * variance, targets).astype(X.dtype)
        else:
            weights = _solved(rows.T @ rows, penalty * variance, rows.T @ targets.astype(X.dtype))
        return {"weights": weights, "bias": -centre @ weights, "penalty": penalty}

    def decide(self, state: State, X: Floats) -> Floats:
        bias = np.ravel(state["bias"])
        matrices.check_size(len(X), len(bias), what="The table of scores")
        weights = np.reshape(state["weights"], (-1, len(bias)))
        if "vectors" in state:
            sums = _rbf(float(state["gamma"])).weighted_sums(X, np.reshape(state["vectors"], (-1, X.shape[1])), weights)
        else:
            sums = X @ weights
        return odds.as_decisions(sums + bias)

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        summary = f"the {'rbf' if 'vectors' in state else 'linear'} kernel, with a penalty of {state['penalty']:g}"
        if "vectors" in state:
            return [summary]
        return [summary, *weight_lines(np.atleast_2d(odds.as_decisions(state["weights"]).T), columns)[:20]]


def _rbf(gamma: float) -> Kernel:
    return Kernel("rbf", gamma, degree=1, coef0=0.0)


def _solved(products: Floats, ridge: float, targets: Floats) -> Floats:
    return np.asarray(np.linalg.solve(products + ridge * np.eye(len(products)), targets))
