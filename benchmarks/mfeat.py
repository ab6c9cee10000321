"""Each view of the UCI Multiple Features digits alone, beside early and late fusion, with and without each view."""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks.timing import print_table
from cuefuse import EarlyFusion, LateFusion

SVM = {"svm": {"C": 1}}


def main(data: Path) -> None:
    files = sorted((data / "tables" / "uci-mfeat").glob("mfeat-*.csv"))
    tables = {file.stem.removeprefix("mfeat-"): np.loadtxt(file, delimiter=",", skiprows=1) for file in files}
    X, y = np.hstack([table[:, :-1] for table in tables.values()]), next(iter(tables.values()))[:, -1].astype(int)
    view_of = np.concatenate([[name] * (table.shape[1] - 1) for name, table in tables.items()])
    views = {name: view_of == name for name in tables}

    hits: dict[tuple[str, str], int] = {}
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        for kind, fusion in {
            "early": EarlyFusion(views, classifier=SVM),
            "late": LateFusion(views, classifier=SVM),
        }.items():
            fusion.fit(X[train], y[train])
            for name, hidden in {"none": False, **views}.items():
                right = fusion.predict(np.where(hidden, np.nan, X[test])) == y[test]
                hits[kind, name] = hits.get((kind, name), 0) + right.sum()
        for name, columns in views.items():
            right = EarlyFusion({name: columns}, classifier=SVM).fit(X[train], y[train]).predict(X[test]) == y[test]
            hits["alone", name] = hits.get(("alone", name), 0) + right.sum()

    accuracy, kinds = {key: f"{count / len(y):.2%}" for key, count in hits.items()}, ("alone", "early", "late")
    rows = [[name, *(accuracy.get((kind, name), "") for kind in kinds)] for name in ["none", *views]]
    print_table(["view", "accuracy alone", "early fusion without it", "late fusion without it"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
