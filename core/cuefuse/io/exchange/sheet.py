"""Tables as spreadsheets save them and people type them.

The delimiter, the decimal mark, title rows above the header, the header's case and empty rows make no difference.
"""

import csv
import io
import math
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from pathlib import Path
from unicodedata import normalize

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.files import MAX_TEXT_BYTES, LineError, decoded, naming, read_bytes
from cuefuse.io.exchange.times import clock_seconds, timecode_frames
from cuefuse.io.exchange.totals import rows_above_totals
from cuefuse.toolkit.containers import WORKBOOK_SUFFIXES, worksheet

DELIMITERS = "\t;,|"  # in order of preference: a comma may well be a decimal mark
SAMPLE_ROWS = 50
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "–", "—"}
SECONDS_IN = {"ms": 0.001, "msec": 0.001, "milliseconds": 0.001, "min": 60, "minutes": 60}

_END = "\uffff"
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]$|[\s_]+(?:in[\s_])?(ms|msec|milliseconds|min|minutes|s|secs?|seconds)$")
_UNIT_CELL = re.compile(r"\([^\d()]+\)|\[[^\d\[\]]+\]|ms|s|sec|seconds|min|(h?h:)?mm:ss")
_FORMULA = re.compile(r"'*[=+\-@]")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d[.,]?(?:[eE][-+]?\d+)?")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{2,3}})*[{mark}]\d{{3}}(?![\d{mark}]).*") for mark in ".,"
}
_DROP_FRAME = re.compile(r"(?<![\d;.,])\d\d;[0-5]\d;[0-5]\d;\d\d(?=[,\t\n]|$)")
_SPACED_DIGITS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Sheet:
    """Cells without outer space. Every row is as wide as the header, and `lines` says where each stood."""

    header: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    delimiter: str = ","
    path: Path | None = None

    def find(self, *names: str) -> int | None:
        """The first of these columns that there is. "Start Time (s)" answers to "start_time"."""
        for spelling in (str, _plain):
            header = [spelling(name) for name in self.header]
            for name in names:
                if spelling(name) in header:
                    return header.index(spelling(name))
        return None

    def column(self, *names: str) -> int:
        """Like `find`, for a column that must be there."""
        found = self.find(*names)
        if found is None:
            with naming(self.path):
                raise CuefuseError(f"there is no column {names[0]!r}. {suggestion(names[0], self.header)}")
        return found

    def texts(self, column: int | None) -> list[str]:
        """The cells, without the mark that `guarded` adds. Empty ones for a column that is not there."""
        cells = ["" if column is None else row[column] for row in self.rows]
        return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]

    def without_totals(self) -> "Sheet":
        """Without the rows of figures at the foot that are headed "Total", "Average" or the like."""
        count = rows_above_totals(self.rows, MISSING)
        return replace(self, rows=self.rows[:count], lines=self.lines[:count])

    def numbers(self, column: int) -> Floats:
        """NaN for a cell that is empty or says so (NA, null, ?)."""
        return self._parsed(column, clocks=False)

    def times(self, column: int) -> Floats:
        """Seconds, from numbers in the unit that the header names, or from clock times such as 1:02:03."""
        return self._parsed(column, clocks=True)

    def _parsed(self, column: int, *, clocks: bool) -> Floats:
        unit = _UNIT.search(self.header[column].lower()) if clocks else None
        scale = SECONDS_IN.get(unit[1] or unit[2], 1) if unit else 1
        cells = [cell if cell.isascii() else normalize("NFKC", cell) for cell in self.texts(column)]
        joined = "".join(cells)
        if self.delimiter == "," and "_" not in joined:
            with suppress(ValueError):  # the usual case, at numpy's speed
                if np.isfinite(values := np.array(cells, dtype=float)).all():
                    return np.asarray(values * scale)
        values = np.empty(len(cells))
        with naming(self.path):
            for index, (cell, line) in enumerate(zip(cells, self.lines, strict=True)):
                value = self._number(cell, line)
                value = value * scale if value is not None else clock_seconds(cell) if clocks else None
                if value is None or math.isinf(value):
                    wanted = "a time, such as 83.5 or 1:23.5" if clocks else "a number"
                    raise LineError(line, f"{cell[:40]!r} in the column {self.header[column]!r} is not {wanted}.")
                values[index] = value
        return values

    def _number(self, cell: str, line: int) -> float | None:
        if cell.lower() in MISSING:
            return math.nan
        if cell.endswith("%"):
            share = self._number(cell[:-1].rstrip("% "), line)
            return None if share is None else share / 100
        cell = _SPACED_DIGITS.sub("", cell).replace("−", "-")
        if not _NUMBER.fullmatch(cell):
            return None
        mark = _evident_mark(cell) or self._decimal_mark
        if mark is None and _EITHER_WAY.fullmatch(cell) and ("," in cell) != (self.delimiter == ";"):
            plain = re.sub("[.,]", "", cell)
            raise LineError(line, f"{cell!r} could be {plain} or {int(plain) / 1000:.4f}. Write it as one of these.")
        mark = mark or ("," if "," in cell else ".")
        grouping = "." if mark == "," else ","
        if grouping in cell and not _GROUPED[grouping].fullmatch(cell):
            return None
        with suppress(ValueError):
            return float(cell.replace(grouping, "").replace(mark, "."))
        return None

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The one mark that the sheet's other numbers use, which settles what 1,234 means."""
        numbers = (cell for row in self.rows for cell in row if _NUMBER.fullmatch(cell))
        marks = set(islice(filter(None, map(_evident_mark, numbers)), 1000))
        return marks.pop() if len(marks) == 1 else None


def read_sheet(
    path: str | os.PathLike[str],
    *,
    expect: Collection[str] = (),
    encoding: str | None = None,
    limit: int = MAX_TEXT_BYTES,
) -> Sheet:
    """Read a CSV, TSV or Excel file of up to `limit` bytes. Errors, now and from its methods, name file and line.

    The header is the first row that names an `expect`ed column, or else the first that is about as full as the rest.
    """
    data = read_bytes(Path(path), limit=limit)
    with naming(path):
        text = worksheet(data, expect) if Path(path).suffix.lower() in WORKBOOK_SUFFIXES else decoded(data, encoding)
        return parse_sheet(text, expect=expect, path=Path(path))


def parse_sheet(
    text: str, *, expect: Collection[str] = (), allow_headerless: bool = False, path: Path | None = None
) -> Sheet:
    """Like `read_sheet`, from text. Without a header, where that is allowed, the columns are named "1", "2", ..."""
    opening = _DROP_FRAME.sub("0", text[:20_000]) + text[20_000:1_000_000]
    delimiter = max(DELIMITERS, key=lambda delimiter: delimiter in opening and _split_rows(opening, delimiter))
    numbered = list(_rows(text, delimiter))
    if not numbered:
        raise CuefuseError("the file is empty.")
    first = _header_index([row for _, row in numbered[:SAMPLE_ROWS]], {_plain(name) for name in expect})
    header = numbered[first][1]
    if allow_headerless and any(map(_is_time, header[:2])):
        header, body = [str(n + 1) for n in range(max(len(row) for _, row in numbered))], numbered[first:]
    else:
        body = [(line, row) for line, row in numbered[first + 1 :] if row != header or _NUMBER.fullmatch(row[0])]
        if body and all(_UNIT_CELL.fullmatch(cell) for cell in body[0][1] if cell):
            units = (cell.strip("()[]") for cell in chain(body.pop(0)[1], repeat("")))
            header = [
                f"{name} ({unit})" if unit in SECONDS_IN else name for name, unit in zip(header, units, strict=False)
            ]
    # Keep a column that has a name or a value, so that a table may stand anywhere on its sheet.
    kept = [n for n, name in enumerate(header) if name or any(n < len(row) and row[n] for _, row in body)]
    if len(header) * len(body) > 10 * len(text) + 10_000:
        raise CuefuseError("most rows have far fewer cells than the header.")
    for line, row in body:
        if any(row[len(header) :]):
            raise LineError(
                line, f"more cells than the header's {len(header)}. Quote any text that holds {delimiter!r}."
            )
        row += [""] * (len(header) - len(row))
    rows = [row if len(row) == len(kept) else [row[n] for n in kept] for _, row in body]
    return Sheet(tuple(header[n] for n in kept), rows, [line for line, _ in body], delimiter, path)


def guarded(text: str) -> str:
    """The text as a cell that no spreadsheet will run as a formula. `Sheet.texts` undoes it."""
    text = text.strip()
    return f"'{text}" if _FORMULA.match(text) else text


def sheet_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Plain CSV. Pass users' text through `guarded` first."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return out.getvalue()


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold more than a ruled line, each with its first line."""
    # A quotation mark left open swallows the rest of the file, and so this last line too.
    reader = csv.reader(chain(io.StringIO(text), [_END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row == [_END]:
                return
            cells = [cell.strip() for cell in row]
            if row and row[-1].endswith(_END):
                raise LineError(line, "a quotation mark is opened and never closed.")
            if "".join(cells).strip("-–—=`") and not (line == 1 and cells[0].lower().startswith("sep=")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise LineError(line, f"not a row of a table: {error}.") from error


def _split_rows(text: str, delimiter: str) -> int:
    """How many of the first rows this delimiter splits."""
    count = 0
    with suppress(LineError):
        for _, row in islice(_rows(text, delimiter), SAMPLE_ROWS):
            count += len(row) > 1
    return count


def _header_index(rows: list[list[str]], expected: set[str]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    full = [n for n, count in enumerate(filled) if count > max(filled) / 2]
    named = [n for n, row in enumerate(rows) if expected.intersection(map(_plain, row))]
    return next((n for n in named if n in full), (named or full)[0])


def _is_time(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or clock_seconds(cell) is not None or timecode_frames(cell, 25) is not None


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """A column's name without case, unit, spaces or punctuation."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", name[:200].lower()))


def _evident_mark(number: str) -> str | None:
    """The decimal mark that a number shows by itself, if it does."""
    marks = re.findall("[.,]", number)
    if not marks or _EITHER_WAY.fullmatch(number):
        return None
    repeated = marks.count(marks[-1]) > 1
    return {".": ",", ",": "."}[marks[-1]] if repeated else str(marks[-1])
