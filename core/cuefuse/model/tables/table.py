"""A feature table, ready to learn from or to judge."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.config.table_section import TableSource
from cuefuse.model.tables.features import Feature, feature_values, features_in
from cuefuse.model.tables.sequence import with_context
from cuefuse.model.tables.sheets import ROLES, Paths, TableFile, folded, read_files, require_roles

MAX_CELLS = 250_000_000
UNLABELLED = {"", "unknown", "?", "na", "n/a", "#n/a", "nan", "null"}
WHOLE = re.compile(r"-?\d{1,18}")
STRETCHES = 20
"""Rows in order of time are alike, so without groups they are cut into so many stretches that stand for groups."""


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Rows in order of group and time. `X` holds the features, then their context.

    `rows` is each one's place in the files, and `opens` flags those that do not follow the one before. A row with no
    label has "". `groups` numbers the groups, or stretches of time, and is None where the rows are independent.
    """

    files: Sequence[Path]
    features: Sequence[Feature]
    X: Floats
    labels: Array
    ids: Array | None
    rows: Array
    opens: Array
    groups: Array | None
    is_one_sequence: bool

    @classmethod
    def read(
        cls,
        source: TableSource,
        paths: Paths,
        *,
        features: Sequence[Feature] | None = None,
        encoding: str | None = None,
    ) -> "FeatureTable":
        """With `features`, those of a model are picked out. Otherwise every column that can be one is."""
        files = read_files(source, paths, encoding=encoding)
        # New rows need a group and a time only where their order matters.
        require_roles(source, files, ROLES if features is None else ("group", "time") if source.is_sequential else ())
        features = features_in(source, files) if features is None else features
        count = max(int(file.rows.max()) for file in files) + 1
        if count * len(features) * (1 + 2 * len(source.windows)) > MAX_CELLS:
            raise CuefuseError(f"{files[0].path}: with its windows, holds more than the limit of {MAX_CELLS:,} values.")
        ids, groups = (_texts(files, role, count) for role in ("id", "group"))
        labels = _texts(files, "label", count)
        times = _times(files, count)
        sequences = np.zeros(count, dtype=int) if groups is None else np.unique(groups, return_inverse=True)[1]
        rows = np.lexsort((sequences,) if times is None else (times, sequences))
        opens = np.diff(sequences[rows], prepend=-1) != 0
        is_one_sequence = groups is None and (times is not None or source.is_sequential)
        stretches = np.arange(count) * STRETCHES // count if is_one_sequence else None
        return cls(
            files=[file.path for file in files],
            features=features,
            X=with_context(feature_values(features, files, blank=source.blank)[rows], opens, source.windows),
            labels=np.full(count, "") if labels is None else labels[rows],
            ids=None if ids is None else ids[rows],
            rows=rows,
            opens=opens,
            groups=stretches if groups is None else sequences[rows],
            is_one_sequence=is_one_sequence,
        )

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, picked: Array) -> "FeatureTable":
        """The rows at these ascending indices."""
        return replace(
            self,
            X=self.X[picked],
            labels=self.labels[picked],
            ids=None if self.ids is None else self.ids[picked],
            rows=self.rows[picked],
            opens=self.opens[picked] | (np.diff(picked, prepend=-2) != 1),
            groups=None if self.groups is None else self.groups[picked],
        )

    def labelled(self) -> Array:
        """The indices of the rows that have a label, of which there must be some."""
        if not (self.labels != "").any():
            raise CuefuseError(f"{self.files[0]}: no row has a label. Name the column of classes with table.label.")
        return np.flatnonzero(self.labels != "")

    def classes(self) -> list[str]:
        """The labels, sorted, with numbers by their value."""
        names = np.unique(self.labels[self.labelled()]).tolist()
        return sorted(names, key=lambda name: (int(name), "") if WHOLE.fullmatch(name) else (0, name.casefold()))


def class_key(cell: str) -> str:
    """The same for "Yes" and "yes", and for "1", "+1" and "1.0". Empty where the cell holds no label."""
    name = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).replace("−", "-")
    whole = re.fullmatch(r"([-+]?\d{1,18})(?:[.,]0*)?", name)
    return str(int(whole[1])) if whole else "" if name in UNLABELLED else name


def _one_spelling(key: Callable[[str], str]) -> Callable[[str], str]:
    """Gives each cell the spelling of the first one with its key. A whole number is written plainly."""
    first = {"": ""}

    @cache
    def spelled(cell: str) -> str:
        return first.setdefault(key(cell), key(cell) if WHOLE.fullmatch(key(cell)) else cell)

    return spelled


def _texts(files: Sequence[TableFile], role: str, count: int) -> Array | None:
    """The labels, ids or groups, on which the files must agree. None if no file has the column."""
    holders = [file for file in files if role in file.roles]
    texts = np.full(count, "", dtype=object)
    spelling = _one_spelling({"label": class_key, "group": folded}.get(role, str))
    for file in holders:
        own = np.array(list(map(spelling, file.sheet.texts(file.roles[role]))), dtype=object)
        earlier = texts[file.rows]
        for row in np.flatnonzero((own != earlier) & (own != "") & (earlier != ""))[:1]:
            raise CuefuseError(
                f"{file.place(row)}: the {role} is {own[row]!r}, but another file has {earlier[row]!r} for this row. "
                "Several files must hold other features of the same rows."
            )
        texts[file.rows] = np.where(own == "", earlier, own)
    if role == "group" and holders and (texts == "").any():
        raise CuefuseError(f"{_place(files, int(np.argmax(texts == '')))}: the row has no group.")
    return texts if holders else None


def _times(files: Sequence[TableFile], count: int) -> Floats | None:
    """Numbers that order the rows, from seconds, clock times or ISO dates."""
    holders = [file for file in files if "time" in file.roles]
    times = np.full(count, np.nan)
    for file in holders:
        cells = file.sheet.texts(file.roles["time"])
        if re.match(r"\d{4}-\d\d-\d\d", cells[0]):
            import pandas

            dates = pandas.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
            times[file.rows] = (dates - pandas.Timestamp(0, tz="UTC")).total_seconds()
        else:
            times[file.rows] = file.sheet.times(file.roles["time"])
    if holders and np.isnan(times).any():
        raise CuefuseError(f"{_place(files, int(np.isnan(times).argmax()))}: the row has no time that can be read.")
    return times if holders else None


def _place(files: Sequence[TableFile], row: int) -> str:
    return next(file.place(int(np.argmax(file.rows == row))) for file in files if row in file.rows)
