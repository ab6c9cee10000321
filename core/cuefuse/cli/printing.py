"""Prints tables and results."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cuefuse.base.tabulated import printable, table_lines

if TYPE_CHECKING:
    from cuefuse.timeline.segments import Segments
    from cuefuse.timeline.tracks import Track


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for line in table_lines(header, rows):
        print(line)


def _chance(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.2f}"


def print_result(result: "Segments | Track", *, heading: str | None = None) -> None:
    # Imported here, since `cuefuse plugins` prints tables too and must not wait for numpy.
    from cuefuse.plugin.formats import row_labels
    from cuefuse.timeline.segments import clock
    from cuefuse.timeline.tracks import Track

    if heading:
        print(f"\n{printable(heading)}")
    if isinstance(result, Track):
        rows = zip(result.starts, result.stops, row_labels(result), strict=True)
        print_table(("start", "end", "label"), ((f"{start:.2f}", f"{end:.2f}", label) for start, end, label in rows))
        return
    print_table(
        ("start", "end", "label", "confidence", "label confidence", "title"),
        (
            (clock(s.start), clock(s.end), s.label, _chance(s.confidence), _chance(s.label_confidence), s.title)
            for s in result
        ),
    )
