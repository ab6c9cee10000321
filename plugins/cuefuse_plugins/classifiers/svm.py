"""Support vector machines."""

import logging
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, import_extra, matrices
from cuefuse_plugins.classifiers.active_set import Machine, fit_active_set, fit_whole
from cuefuse_plugins.classifiers.kernels import Kernel
from cuefuse_plugins.classifiers.linear import weight_lines

log = logging.getLogger(__name__)

MOST_TO_CHOOSE = 2500
"""The most rows on which settings are chosen."""


class Svm(Classifier):
    """A soft-margin support vector machine, with the decision values of scikit-learn's SVC.

    Many classes are fitted in pairs. The state has libsvm's layout: the `vectors` are sorted by class, and each has
    one of its `weights` for every other class.
    """

    name = "svm"
    default = True
    kernel: Literal["linear", "poly", "rbf", "sigmoid"] | None = Field(
        default=None,
        description="The kernel: rbf, unless a fusion chooses it, as it does if C and gamma are not given.",
    )
    C: float | None = Field(
        default=None,
        gt=0,
        le=1e9,
        description="The cost of a row inside the margin: smaller is smoother. 1, unless a fusion chooses it.",
    )
    gamma: Annotated[float, Field(gt=0, le=1e9)] | Literal["scale", "auto"] = Field(
        default="scale", description="The kernel's coefficient; scale is 1 / (columns × variance), auto 1 / columns."
    )
    degree: int = Field(default=3, ge=1, le=10, description="The degree of the poly kernel.")
    coef0: float = Field(default=0.0, ge=-1e6, le=1e6, description="The constant in the poly and sigmoid kernels.")
    balanced: bool = Field(default=False, description="Make errors on a rare class cost more, in proportion.")
    most_rows: int = Field(
        default=40_000,
        ge=100,
        le=10_000_000,
        description="Time grows with the square of the rows, so past this many the commoner classes are sampled.",
    )
    engine: Literal["auto", "libsvm", "intel"] = Field(
        default="auto", description="What fits it; auto takes the intel extra for a large table, if it is installed."
    )

    def alternatives(self, rows: int, columns: int) -> Sequence[Self]:
        if self.C or rows > MOST_TO_CHOOSE:
            return [self]
        curved: list[tuple[str | None, float]] = [(self.kernel, 1.0), (self.kernel, 10.0)]
        straight: list[tuple[str | None, float]] = [("linear", 10 / columns), ("linear", 1 / columns)]
        if self.kernel or self.gamma != "scale":
            tried = straight if self.kernel == "linear" else curved
        elif rows < columns:  # so few can be parted by a plane
            tried = straight
        else:
            tried = curved + straight * (rows < 10 * columns)
        return [self.model_copy(update={"kernel": kernel, "C": cost}) for kernel, cost in tried]

    def fit(self, X: Floats, y: Array) -> State:
        totals = np.bincount(y)
        if len(y) > self.most_rows:
            log.info("The SVM learns from a sample of %d of the %d rows.", self.most_rows, len(y))
            rows = _sample(y, self.most_rows)
            X, y = X[rows], y[rows]
        counts = np.bincount(y)
        costs = (self.C or 1.0) * (len(y) / len(counts) / counts if self.balanced else np.ones(len(counts)))
        kernel = Kernel(self.kernel or "rbf", self._gamma(X), self.degree, self.coef0)
        weights, biases = np.zeros((len(y), len(counts) - 1)), []
        for low, high in combinations(range(len(counts)), 2):
            rows = np.flatnonzero((y == low) | (y == high))
            pair, is_high = X[rows], (y[rows] == high).astype(int)
            machine = self._fit_pair(pair, is_high, kernel, costs[[low, high]])
            if not self.balanced and (stands_for := totals / counts)[[low, high]].max() > 1:
                sums = kernel.weighted_sums(pair, pair[machine.support], machine.weights)
                machine = machine._replace(bias=_best_bias(sums, is_high, stands_for[y[rows]]))
            support = rows[machine.support]
            weights[support, np.where(y[support] == low, high - 1, low)] = machine.weights
            biases.append(machine.bias)
        support = np.flatnonzero(weights.any(axis=1))
        support = support[np.argsort(y[support], kind="stable")]
        return {
            "vectors": X[support],
            "counts": np.bincount(y[support], minlength=len(counts)),
            "weights": weights[support],
            "biases": np.array(biases),
            "gamma": kernel.gamma,
            "kernel": kernel.kernel,
            "C": self.C or 1.0,
        }

    def decide(self, state: State, X: Floats) -> Floats:
        classes, kernel = len(state["counts"]), self._kernel(state)
        matrices.check_size(len(X), classes * (classes - 1) // 2, what="The table of the pairs of classes")
        biases = np.reshape(state["biases"], classes * (classes - 1) // 2)
        vectors = np.reshape(state["vectors"], (-1, X.shape[1]))
        weights = np.reshape(state["weights"], (len(vectors), classes - 1))
        if classes == 2:
            return np.asarray(kernel.weighted_sums(X, vectors, weights[:, 0]) + biases[0])
        ends = np.cumsum(state["counts"])[:-1]
        by_class = list(zip(np.split(vectors, ends), np.split(weights, ends), strict=True))
        scores = []
        for block in matrices.blocks(len(X), classes**2):
            sums = np.stack([kernel.weighted_sums(X[block], *part) for part in by_class], axis=1)
            scores.append(_against_the_rest(sums, biases))
        return np.concatenate(scores)

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        kernel, cost = self._kernel(state).kernel, state.get("C", self.C)
        summary = f"{len(state['vectors']):,} support vectors with the {kernel} kernel and C = {cost:.3g}"
        if kernel != "linear" or len(state["counts"]) > 2:
            return [summary]
        return [summary, *weight_lines(state["weights"].T @ state["vectors"], columns)]

    def _gamma(self, X: Floats) -> float:
        if self.gamma == "scale":
            variance = float(X.var(dtype=float))
            return 1 / (X.shape[1] * variance) if variance else 1.0
        return float(1 / X.shape[1] if self.gamma == "auto" else self.gamma)

    def _kernel(self, state: State) -> Kernel:
        return Kernel(state.get("kernel", self.kernel or "rbf"), float(state["gamma"]), self.degree, self.coef0)

    def _fit_pair(self, X: Floats, y: Array, kernel: Kernel, costs: Floats) -> Machine:
        from sklearn.svm import SVC

        if self.engine == "intel" or (self.engine == "auto" and len(y) > 5000 and find_spec("sklearnex")):
            return fit_whole(import_extra("sklearnex.svm", extra="intel").SVC, X, y, kernel, costs)
        if self.kernel == "sigmoid" or (self.kernel == "poly" and self.coef0 < 0):
            # These have several optima, and only the whole problem leads to the same one as SVC.
            return fit_whole(SVC, X, y, kernel, costs)
        return fit_active_set(X, y, kernel, costs)


def _sample(y: Array, size: int) -> Array:
    """About `size` rows, shared as evenly among the classes as their counts allow."""
    counts, random = np.bincount(y), np.random.default_rng(0)
    ascending = np.sort(counts)
    each = max(1, ((size - np.cumsum(ascending) + ascending) // np.arange(len(counts), 0, -1)).max())
    return np.sort(np.concatenate([random.permutation(np.flatnonzero(y == c))[:each] for c in range(len(counts))]))


def _best_bias(sums: Floats, y: Array, stands_for: Floats) -> float:
    """The bias with the least hinge loss over all the rows that a sample stands for, so sampling moves no boundary."""
    kinks = 2 * y - 1 - sums
    order = np.argsort(kinks)
    return float(kinks[order][np.searchsorted(np.cumsum(stands_for[order]), stands_for @ y)])


def _against_the_rest(sums: Floats, biases: Floats) -> Floats:
    """Each class's votes from its pairs, with their margins breaking ties. `sums` is (rows, classes, classes - 1)."""
    classes = sums.shape[1]
    low, high = np.triu_indices(classes, 1)
    margins = np.zeros((len(sums), classes, classes))
    margins[:, high, low] = sums[:, low, high - 1] + sums[:, high, low] + biases
    margins[:, low, high] = -margins[:, high, low]
    total = margins.sum(axis=2)
    return np.asarray((margins > 0).sum(axis=2) + total / (3 * (np.abs(total) + 1)))
