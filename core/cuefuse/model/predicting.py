"""A model's class probabilities for the rows of a table."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.base.tabulated import Tabulated
from cuefuse.io.exchange.sheet import guarded, sheet_text
from cuefuse.io.recordings.dataset import as_inputs
from cuefuse.model.loading import Loadable, load
from cuefuse.model.model import Model, TableModel
from cuefuse.model.tables.sheets import Paths
from cuefuse.model.tables.table import WHOLE
from cuefuse.plugin.registry import Registry


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Tabulated):
    """Rows in the order of the files. `probabilities` has shape (rows, classes), and NaN where a row has no values."""

    ids: Sequence[str]
    classes: Sequence[str]
    probabilities: Floats

    @property
    def labels(self) -> list[str]:
        """The likeliest class of each row, or "" where it has no values."""
        return ["" if np.isnan(row[0]) else self.classes[row.argmax()] for row in self.probabilities]

    def heading(self) -> str:
        return f"rows: {len(self.ids)}"

    def rows(self) -> list[dict[str, Any]]:
        names = [f"p({name})" for name in self.classes]
        return [
            {"id": id, "label": label} | (dict(zip(names, row, strict=True)) if label else dict.fromkeys(names))
            for id, label, row in zip(self.ids, self.labels, self.probabilities.tolist(), strict=True)
        ]

    def to_csv(self) -> str:
        """The columns id and label, then each class's probability."""
        header, rows = self.cells()
        return sheet_text(header, ([*map(_as_text, row[:2]), *row[2:]] for row in rows))


def _as_text(cell: str) -> str:
    """A class such as -1 is a number, not a formula."""
    return cell if WHOLE.fullmatch(cell) else guarded(cell)


def predict(
    data: str | os.PathLike[str] | Paths,
    *,
    model: Loadable,
    encoding: str | None = None,
    registry: Registry | None = None,
) -> Predictions:
    """Classify the rows of one CSV file, or of one for each modality. Without ids, rows are numbered from 1."""
    loaded = load(model, registry=registry)
    loaded = loaded if isinstance(loaded, Model) else loaded.model
    if not isinstance(loaded, TableModel):
        raise CuefuseError(f"{loaded.name}: reads recordings, not tables. Use it with `cuefuse segment`.")
    fitted = loaded.fitted
    table = fitted.read(as_inputs(data), encoding=encoding)
    order = np.argsort(table.rows)
    ids = table.rows + 1 if table.ids is None else table.ids
    return Predictions(list(map(str, ids[order])), fitted.classes, fitted.probabilities(table)[order])
