"""The SVM beside scikit-learn's SVC, and beside scikit-learn-intelex if it is installed. It needs no data."""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
from sklearn.svm import SVC

import cuefuse
from benchmarks.timing import print_table, timed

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


def comparisons() -> Iterator[list[object]]:
    X, y = predicates(ROWS + NEW_ROWS)
    models = {"sklearn.svm.SVC": SVC(**SETTINGS), "cuefuse": cuefuse.create("svm", engine="libsvm", **SETTINGS)}
    if find_spec("sklearnex"):
        models["scikit-learn-intelex"] = cuefuse.import_extra("sklearnex.svm", extra="intel").SVC(**SETTINGS)
        models["cuefuse, intel extra"] = cuefuse.create("svm", **SETTINGS)
    reference = None
    for name, model in models.items():
        _, fit, fit_cpu = timed(model.fit, X[:ROWS], y[:ROWS])
        values, predict, predict_cpu = timed(model.decision_function, X[ROWS:])
        reference = values if reference is None else reference
        yield [name, fit, fit_cpu, predict, predict_cpu, f"{np.abs(values - reference).max():.4f}"]


if __name__ == "__main__":
    header = [
        f"{ROWS:,} rows of 195 predicates",
        "fit, s",
        "CPU s",
        f"predict {NEW_ROWS:,}, s",
        "CPU s",
        "most off SVC",
    ]
    print_table(header, comparisons())
