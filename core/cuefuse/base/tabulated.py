"""Results that print as a plain table, show themselves in a notebook and convert to a data frame."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Tabulated(ABC):
    """A heading, rows, and notes under them."""

    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def rows(self) -> Sequence[Mapping[str, Any]]:
        """Each row's values by column. A row may lack some."""

    def notes(self) -> Sequence[str]:
        return ()

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(list(self.rows()))

    def cells(self) -> tuple[list[str], list[list[str]]]:
        """The header and the rows, as text."""
        rows = self.rows()
        columns = list(dict.fromkeys(column for row in rows for column in row))
        return columns, [[cell_text(row.get(column)) for column in columns] for row in rows]

    def __repr__(self) -> str:
        header, rows = self.cells()
        parts = [[printable(self.heading())], table_lines(header, rows), map(printable, self.notes())]
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def _repr_html_(self) -> str:
        """Each cell names its column, so that a page can show each row as a card in a narrow window."""
        header, rows = self.cells()
        names = list(map(html.escape, header))

        def cells(row: Sequence[str]) -> str:
            named = zip(names, map(html.escape, row), strict=True)
            return "".join(f'<td data-column="{name}">{text}</td>' for name, text in named)

        head, body = "".join(f"<th>{name}</th>" for name in names), "".join(f"<tr>{cells(row)}</tr>" for row in rows)
        heading, *notes = (f"<p>{html.escape(text)}</p>" for text in (self.heading(), *self.notes()))
        return f"{heading}<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{''.join(notes)}"


def cell_text(value: object) -> str:
    """Rates to three places, and an interval as its two ends."""
    if isinstance(value, tuple):
        return " to ".join(map(cell_text, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def printable(text: str) -> str:
    """Control characters in users' text never reach the terminal."""
    return _CONTROL.sub(" ", text)


def table_lines(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Columns are padded, all but the last."""
    lines = [list(map(printable, row)) for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in lines]
