"""Finds the rows at the foot of a table that sum up the others."""

import re
from collections.abc import Container, Sequence

_TOTAL = (
    r"(?i)(?:grand |sub-?|overall )?(?:totals?|sum|average|avg|mean|median"
    r"|summe|gesamt\w*|somme|totale?|suma|итого|合计|合計|总计)(?: ?\(.*\)| of .*| rows?| general)?\W*"
)


def rows_above_totals(rows: Sequence[Sequence[str]], missing: Container[str]) -> int:
    """How many rows come before those that hold only figures and "Total", "Average" or the like."""
    count = len(rows)
    while count > 1:
        row = rows[count - 1]
        words = [n for n, cell in enumerate(row) if cell[:1].isalpha() and cell.lower() not in missing]
        if not words or not all(re.fullmatch(_TOTAL, row[n]) for n in words):
            break
        if any(other[words[0]] == row[words[0]] for other in rows[: count - 1]):  # a class of that name
            break
        count -= 1
    return count
