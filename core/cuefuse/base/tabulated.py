"""Results that print as a table, show themselves in a notebook and convert to a data frame."""

import html
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cuefuse.base.terminal import printable, table_lines

if TYPE_CHECKING:
    import pandas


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
        def tagged(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        header, rows = self.cells()
        body = "".join(f"<tr>{tagged('td', row)}</tr>" for row in rows)
        table = f"<table><thead><tr>{tagged('th', header)}</tr></thead><tbody>{body}</tbody></table>"
        return tagged("p", [self.heading()]) + table + tagged("p", self.notes())


def cell_text(value: object) -> str:
    """Rates to three places, and an interval as its two ends."""
    if isinstance(value, tuple):
        return " to ".join(map(cell_text, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
