"""`tune` over C and gamma, beside GridSearchCV on scikit-learn-intelex (or on scikit-learn, without it).

python -m benchmarks.tune DATA
"""

import argparse
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cuefuse
from benchmarks.tables import distinct_shots
from benchmarks.timing import print_table, timed

GRID = {"C": [0.1, 1, 10, 100], "gamma": [0.003, 0.01, 0.03, 0.1, 0.3]}
FOLDS = 3
PEER = "sklearnex" if find_spec("sklearnex") else "sklearn"
SVC = import_module(f"{PEER}.svm").SVC


def by_cuefuse(train: Path, test: Path) -> tuple[dict, float]:
    svm = cuefuse.Pipeline(table={"positive": 1}, fusion={"early": {"classifier": "svm", "calibration": "none"}})
    tuning = cuefuse.tune(train, pipeline=svm, grid=GRID, folds=FOLDS)
    return tuning.settings, cuefuse.evaluate(test, model=tuning.pipeline.fit(train)).f1


def by_grid_search(train: Path, test: Path) -> tuple[dict, float]:
    seen, unseen = pandas.read_csv(train), pandas.read_csv(test)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SVC()),
        {f"svc__{name}": values for name, values in GRID.items()},
        scoring="f1",
        cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0),
    ).fit(seen.drop(columns="label"), seen.label)
    best = {name: search.best_params_[f"svc__{name}"] for name in GRID}
    return best, f1_score(unseen.label, search.predict(unseen.drop(columns="label")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    shots = distinct_shots(parser.parse_args().data, "NDTV")
    cut = int(0.7 * len(shots))
    with TemporaryDirectory() as scratch:
        train, test = Path(scratch, "train.csv"), Path(scratch, "test.csv")
        shots[:cut].to_csv(train, index=False)
        shots[cut:].to_csv(test, index=False)
        rows = []
        for name, search in {"cuefuse tune": by_cuefuse, f"GridSearchCV, {PEER}": by_grid_search}.items():
            (settings, f1), *seconds = timed(search, train, test)
            rows.append([name, *seconds, f"C={settings['C']}, gamma={settings['gamma']}", f"{f1:.3f}"])
    print_table([f"{cut:,} rows, 20 settings, {FOLDS} folds", "seconds", "CPU seconds", "chosen", "held-out F1"], rows)


if __name__ == "__main__":
    main()
