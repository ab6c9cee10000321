"""Plain tables for the terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuefuse.timeline.segments import Segments
    from cuefuse.timeline.tracks import Track

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns are padded, all but the last. Control characters in users' text never reach the terminal."""
    lines = [[CONTROL.sub(" ", cell) for cell in row] for row in (header, *rows) if row]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_result(result: "Segments | Track", *, heading: str | None = None) -> None:
    # Imported here, since `cuefuse plugins` prints tables too and must not wait for numpy.
    from cuefuse.plugin.formats import row_labels
    from cuefuse.timeline.segments import clock
    from cuefuse.timeline.tracks import Track

    if heading:
        print(f"\n{CONTROL.sub(' ', heading)}")
    if isinstance(result, Track):
        rows = zip(result.starts, result.stops, row_labels(result), strict=True)
        print_table(("start", "end", "label"), ((f"{start:.2f}", f"{end:.2f}", label) for start, end, label in rows))
        return
    print_table(
        ("start", "end", "label", "confidence", "title"),
        (
            (clock(s.start), clock(s.end), s.label, "" if s.confidence is None else f"{s.confidence:.2f}", s.title)
            for s in result
        ),
    )
