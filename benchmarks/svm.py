"""The SVM beside scikit-learn's SVC, and beside scikit-learn-intelex if it is installed. It needs no data."""

import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.svm import SVC

import cuefuse

ROWS, NEW_ROWS = 20_000, 10_000
SETTINGS = {"kernel": "rbf", "C": 3, "gamma": 0.02}


def predicates(rows: int) -> tuple[cuefuse.Floats, cuefuse.Array]:
    """39 correlated measurements, each cut at five places, and 5% positives that overlap the rest."""
    random = np.random.default_rng(0)
    y = (random.random(rows) < 0.05).astype(int)
    measurements = random.normal(size=(rows, 39)) + 0.45 * np.outer(y, random.normal(size=39))
    measurements += 0.4 * random.normal(size=(rows, 4)) @ random.normal(size=(4, 39))
    noisy = np.repeat(measurements, 5, axis=1) + 0.3 * random.normal(size=(rows, 195))
    return (noisy > np.tile([-0.5, 0, 0.5, 1, 1.5], 39)).astype(float), y


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    """Its result, its seconds, and its CPU seconds."""
    started, cpu_started = time.perf_counter(), time.process_time()
    result = job(*arguments)
    return result, time.perf_counter() - started, time.process_time() - cpu_started


def main() -> None:
    X, y = predicates(ROWS + NEW_ROWS)
    models = {"sklearn.svm.SVC": SVC(**SETTINGS), "cuefuse": cuefuse.create("svm", engine="libsvm", **SETTINGS)}
    if find_spec("sklearnex"):
        models["scikit-learn-intelex"] = cuefuse.import_extra("sklearnex.svm", extra="intel").SVC(**SETTINGS)
        models["cuefuse, intel extra"] = cuefuse.create("svm", **SETTINGS)
    print(f"| {ROWS:,} rows of 195 predicates | fit, s (CPU s) | predict {NEW_ROWS:,}, s (CPU s) | most off SVC |")
    print("|---|---|---|---|")
    reference = None
    for name, model in models.items():
        _, fit, fit_cpu = timed(model.fit, X[:ROWS], y[:ROWS])
        values, predict, predict_cpu = timed(model.decision_function, X[ROWS:])
        reference = values if reference is None else reference
        off = np.abs(values - reference).max()
        print(f"| {name} | {fit:.2f} ({fit_cpu:.2f}) | {predict:.3f} ({predict_cpu:.3f}) | {off:.4f} |")


if __name__ == "__main__":
    main()
