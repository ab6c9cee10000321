"""The CSV files of one table, with their rows lined up."""

import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeAlias

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.config.table_section import TableSource
from cuefuse.io.exchange.sheet import Sheet, read_sheet

log = logging.getLogger(__name__)

Paths: TypeAlias = Sequence[str | os.PathLike[str]]

MAX_BYTES = 256 * 2**20
SUFFIXES = (".csv", ".tsv")
ROLES = ("label", "id", "group", "time")
NUMBER = re.compile(r"[-+−(]?[.,]?\d")
GAPS = {"": "nan", "NA": "nan"}
FLAGS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0, "": np.nan}


@dataclass(frozen=True, eq=False)
class TableFile:
    """`columns` holds each column's place by its folded name, and `rows` each row's place in the whole table."""

    path: Path
    sheet: Sheet
    columns: dict[str, int]
    roles: dict[str, int]
    features: list[str]
    rows: Array

    def numbers(self, name: str) -> Floats:
        column = self.columns[folded(name)]
        if self.sheet.delimiter == ",":  # a large table of plain numbers and gaps needs no look at each cell
            with suppress(ValueError):
                values = np.array([GAPS.get(row[column], row[column]) for row in self.sheet.rows], dtype=float)
                if not np.isinf(values).any():
                    return values
        try:
            return self.sheet.numbers(column)
        except CuefuseError as error:
            cells = [cell.casefold() for cell in self.sheet.texts(column)]
            if FLAGS.keys() >= set(cells):
                return np.array([FLAGS[cell] for cell in cells])
            raise CuefuseError(f"{error} If it is not a feature, list it under table.ignore.") from error

    def holds_words(self, name: str) -> bool:
        """Whether the column has some text, and no number at all."""
        column = self.columns[folded(name)]
        if any(NUMBER.match(row[column]) for row in self.sheet.rows):
            return False
        return not FLAGS.keys() >= {row[column].casefold() for row in self.sheet.rows}

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.sheet.lines[row]}"


def folded(name: str) -> str:
    """A name as it is compared: in one case, with spaces, hyphens and underscores alike."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split()).replace("-", "_")


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(folded(name), folded(pattern).replace("[", "[[]")) for pattern in patterns)


def table_paths(paths: Paths) -> list[Path]:
    """The files that were named, and the CSV files in the folders that were."""
    found: list[Path] = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
        elif inside := sorted(p for p in path.iterdir() if p.suffix.lower() in SUFFIXES and p.name[0] != "."):
            found += inside
        else:
            raise CuefuseError(f"{path}: holds no CSV file, and this pipeline reads a table.")
    if not found:
        raise CuefuseError("Name at least one CSV file.")
    return list(dict.fromkeys(found))


def read_files(source: TableSource, paths: Paths, *, encoding: str | None = None) -> list[TableFile]:
    """Several files hold other columns of the same rows. They are joined on their ids, or else line by line."""
    files = [_read_file(source, path, encoding) for path in table_paths(paths)]
    if len(files) > 1 and all("id" in file.roles for file in files):
        places: dict[str, int] = {}
        return [replace(file, rows=_places_by_id(file, places)) for file in files]
    for file in files:
        if len(file.rows) != len(files[0].rows):
            raise CuefuseError(
                f"{file.path} has {len(file.rows):,} rows, and {files[0].path} has {len(files[0].rows):,}. "
                "Several files must hold other features of the same rows: give each an id column to join them on."
            )
    return files


def require_roles(source: TableSource, files: Sequence[TableFile], roles: Sequence[str]) -> None:
    """Each of these that the pipeline has named must be in some file."""
    for role in roles:
        if (name := getattr(source, role)) and not any(role in file.roles for file in files):
            hint = suggestion(name, (heading for file in files for heading in file.features[:20] + file.features[-20:]))
            raise CuefuseError(f"{files[0].path}: there is no column {name!r} (table.{role}). {hint}")


def _read_file(source: TableSource, path: Path, encoding: str | None) -> TableFile:
    named = {role: getattr(source, role) or role for role in ROLES}
    whole = read_sheet(path, expect=list(named.values()), encoding=encoding, limit=MAX_BYTES)
    sheet = whole.without_totals()
    for line in whole.lines[len(sheet.lines) :]:
        log.warning("%s, line %d: left out, as it sums up the rows above it.", path, line)
    if not sheet.rows:
        raise CuefuseError(f"{path}: has no rows under its header.")
    seen: Counter[str] = Counter()
    names: dict[int, str] = {}
    for column, name in enumerate(sheet.header):
        if name:  # a column with no name is the row number that pandas and R write
            repeats = seen[folded(name)]
            names[column] = f"{name}.{repeats}" if repeats else name
            seen[folded(name)] += 1
    if twice := [name for name in named.values() if seen[folded(name)] > 1]:
        raise CuefuseError(f"{path}: two columns are called {twice[0]!r}.")
    columns = {folded(name): column for column, name in names.items()}
    roles = {
        role: columns[folded(name)]
        for role, name in named.items()
        if folded(name) in columns and (getattr(source, role) or not matches(name, source.ignore))
    }
    features = [name for at, name in names.items() if at not in roles.values() and not matches(name, source.ignore)]
    return TableFile(path, sheet, columns, roles, features, np.arange(len(sheet.rows)))


def _places_by_id(file: TableFile, places: dict[str, int]) -> Array:
    ids = file.sheet.texts(file.roles["id"])
    first_row: dict[str, int] = {}
    for row, name in enumerate(ids):
        if not name or first_row.setdefault(name, row) != row:
            raise CuefuseError(f"{file.place(row)}: the id {name!r} is empty or repeated, so files cannot be joined.")
    if places and places.keys().isdisjoint(ids):
        raise CuefuseError(f"{file.path}: none of its ids is in the other files. They must describe the same rows.")
    return np.array([places.setdefault(name, len(places)) for name in ids])
