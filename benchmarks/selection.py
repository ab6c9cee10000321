"""Greedy selection of 100 of 10,000 predicates, beside an L1 logistic regression of that size. It needs no data."""

import resource
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import cuefuse
from benchmarks.timing import print_table, timed

ROWS, NEW_ROWS, MEASUREMENTS, CUTS, WANTED = 50_000, 10_000, 2_000, [0.5, 1.0, 1.5, 2.0, 2.5], 100
L1_C = 0.0062
"""Found beforehand to keep about 100 predicates. The search for it is not counted against the peer."""


def predicates(rows: int) -> tuple[cuefuse.Array, cuefuse.Array]:
    """Correlated measurements, each cut at five places; 150 of them, of falling strength, make the label."""
    random = np.random.default_rng(0)
    mixing = 0.2 * random.normal(size=(12, MEASUREMENTS)).astype(np.float32)
    effects = np.zeros(MEASUREMENTS)
    effects[random.choice(MEASUREMENTS, 150, replace=False)] = random.choice([-2, 2], 150) / np.arange(1, 151) ** 0.5
    X, y = np.empty((rows, MEASUREMENTS * len(CUTS)), dtype=bool), np.empty(rows, dtype=int)
    for start in range(0, rows, 1000):
        values = random.standard_normal((1000, MEASUREMENTS), dtype=np.float32)
        values += random.standard_normal((1000, 12), dtype=np.float32) @ mixing
        X[start : start + 1000] = np.hstack([values > cut for cut in CUTS])
        y[start : start + 1000] = np.clip(values, 0.5, 2) @ effects - 0.7 * effects.sum() > 3 + random.logistic(
            size=1000
        )
    return X, y


def report(name: str, model: Any, X: Any, y: cuefuse.Array, new: tuple[Any, cuefuse.Array]) -> list[object]:
    _, seconds, cpu = timed(model.fit, X, y)
    size = np.count_nonzero(model.coef_) if hasattr(model, "coef_") else WANTED
    loss = log_loss(new[1], model.predict_proba(new[0]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [name, size, seconds, cpu, f"{loss:.4f}", peak]


def comparisons() -> Iterator[list[object]]:
    X, y = predicates(ROWS + NEW_ROWS)
    X, y, new = X[:ROWS], y[:ROWS], (X[ROWS:], y[ROWS:])
    yield report("maxent", cuefuse.create("maxent", select=WANTED), X, y, new)
    yield report("maxent with a bias", cuefuse.create("maxent", select=WANTED, bias=True), X, y, new)
    X = sparse.vstack([sparse.csr_array(part) for part in np.split(X, 50)]).astype(np.float32)
    yield report("maxent, sparse input", cuefuse.create("maxent", select=WANTED), X, y, new)
    with warnings.catch_warnings(action="ignore"):  # versions differ on how to ask for L1
        peer = LogisticRegression(penalty="l1", C=L1_C, solver="liblinear", intercept_scaling=10, random_state=0)
        yield report("L1 logistic (liblinear), sparse input", peer, X, y, (sparse.csr_array(new[0]), new[1]))


if __name__ == "__main__":
    print_table(
        ["100 of 10,000 predicates", "kept", "fit, s", "CPU s", "held-out log-loss", "peak so far, GB"], comparisons()
    )
