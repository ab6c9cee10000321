"""Scores a table's predicted classes against its labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.ranking import curves
from cuefuse.evaluation.report import NO_ANSWER, RANKING_FIGURES, Confusion, Report
from cuefuse.model.tables.fitted import class_numbers
from cuefuse.model.tables.table import FeatureTable, class_key

AFFIRMATIVE = ("1", "yes", "true")
LOTS = 100
"""Independent rows are drawn for the bootstrap in so many lots."""


class RowPredictions(NamedTuple):
    """Some rows of a table, and the probability of each class that one model gave them."""

    rows: Array
    classes: Sequence[str]
    probabilities: Floats


def score_rows(table: FeatureTable, judged: Sequence[RowPredictions], *, positive: str | None) -> Report:
    """Each class against the rest, over the rows that have a label. A row with no values is a miss.

    The curves are those of the positive class, or else of the rarest.
    """
    classes = list(dict.fromkeys([*table.classes(), *(name for part in judged for name in part.classes)]))
    probabilities = np.zeros((len(table), len(classes)))
    for part in judged:
        probabilities[np.ix_(part.rows, class_numbers(np.array(part.classes), classes))] = part.probabilities
    rows = np.intersect1d(np.concatenate([part.rows for part in judged]), table.labelled())
    if not len(rows):
        raise CuefuseError(f"{table.files[0]}: none of the rows to score has a label.")
    probabilities, truth = probabilities[rows], class_numbers(table.labels[rows], classes)
    found = np.where(np.isnan(probabilities).any(axis=1), -1, probabilities.argmax(axis=1))
    units = np.arange(len(rows)) % LOTS if table.groups is None else table.groups[rows]
    unit = np.unique(units, return_inverse=True)[1]

    def parts(number: int) -> list[Counts]:
        # The columns come out in the order of Counts' fields.
        kind = 2 * (truth != number) + (found != number)
        return [
            Counts(*row) for row in np.bincount(4 * unit + kind, minlength=4 * unit.max() + 4).reshape(-1, 4).tolist()
        ]

    main = _main_classes(classes, positive) or np.unique(truth).tolist()
    # Each class is ranked on its own. Pooled, the common class's high probabilities would pass for skill.
    ranked = [curves(truth == number, probabilities[:, number]) for number in main]
    names = np.array([*classes, NO_ANSWER])
    confusion = Confusion.of(names[truth].tolist(), names[found].tolist())
    figures = {"accuracy": confusion.accuracy}
    if len(main) > 2:
        figures |= {name: float(np.mean([getattr(each, name) for each in ranked])) for name in RANKING_FIGURES}
    return Report(
        {"rows": len(rows)},
        {f"class {name}": parts(number) for number, name in enumerate(classes)},
        [f"class {classes[number]}" for number in main],
        figures,
        ranked[int(np.argmin([np.sum(truth == number) for number in main]))],
        confusion=confusion,
    )


def _main_classes(classes: Sequence[str], positive: str | None) -> list[int]:
    keys = list(map(class_key, classes))
    if positive is None:
        return [number for number, key in enumerate(keys) if key in AFFIRMATIVE and len(keys) == 2][:1]
    if class_key(positive) not in keys:
        raise CuefuseError(f"table.positive: there is no class {positive!r}. {suggestion(positive, classes)}")
    return [keys.index(class_key(positive))]
