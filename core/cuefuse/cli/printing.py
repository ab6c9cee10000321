"""Prints tables and results."""

import math
from collections.abc import Iterable, Sequence

import cuefuse
from cuefuse.base.tabulated import printable, table_lines


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for line in table_lines(header, rows):
        print(line)


def _clock(seconds: float) -> str:
    """Labels that give starts only have no last end."""
    return cuefuse.clock(seconds) if math.isfinite(seconds) else ""


def _chance(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.2f}"


def print_result(result: "cuefuse.Segments | cuefuse.Track", *, heading: str | None = None) -> None:
    if heading:
        print(f"\n{printable(heading)}")
    if isinstance(result, cuefuse.Track):
        rows = zip(result.starts, result.stops, cuefuse.row_labels(result), strict=True)
        print_table(("start", "end", "label"), ((f"{start:.2f}", f"{end:.2f}", label) for start, end, label in rows))
        return
    lines = (
        (_clock(s.start), _clock(s.end), s.label, _chance(s.confidence), _chance(s.label_confidence), s.title)
        for s in result
    )
    print_table(("start", "end", "label", "confidence", "label confidence", "title"), lines)
