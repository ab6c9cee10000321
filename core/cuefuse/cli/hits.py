"""What `search`, `similar` and `cluster` share: their options, and the table of what they found."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.base.files import write_text
from cuefuse.cli import options
from cuefuse.cli.printing import print_table
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.exchange.sheet import guarded, sheet_text
from cuefuse.io.exchange.writing import check_destination
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.timeline.segments import clock

Top = Annotated[int, Option("--top", "-n", min=1, help="How many segments to list.")]
Format = Annotated[Literal["csv", "json"] | None, Option("--format", "-f", help="In place of a table.")]
Output = Annotated[Path | None, Option("--output", "-o", help="The file to write.")]
ViewsFile = Annotated[
    Path | None, Option(help="A YAML file of the tracks and distances to compare by.", rich_help_panel=options.SETUP)
]

FIELDS = ("recording", "start", "end", "label", "title", "score", "at", "excerpt")


@dataclass(frozen=True)
class HitOutput:
    """Where the hits go. Each is numbered under `heading`: by its rank, or by its group."""

    heading: str
    format: str | None
    output: Path | None

    def send(self, numbered: Iterable[tuple[int, Hit]]) -> None:
        rows = [{self.heading: number} | _fields(hit) for number, hit in numbered]
        is_json = self.format == "json" or (not self.format and self.output and self.output.suffix.lower() == ".json")
        if is_json:
            text = json.dumps(rows, ensure_ascii=False, indent=2) + "\n"
        elif self.format or self.output:
            cells = ([guarded(v) if isinstance(v, str) else str(v) for v in row.values()] for row in rows)
            text = sheet_text((self.heading, *FIELDS), cells)
        else:
            print_table((self.heading, "score", "recording", "start", "end", "title"), map(self._line, rows))
            return
        if self.output:
            write_text(self.output, text)
        else:
            sys.stdout.write(text)

    def _line(self, row: Mapping[str, Any]) -> list[str]:
        name = row["title"] or row["label"]
        if row["excerpt"] or row["at"] > row["start"]:
            name = f"{name} | at {clock(row['at'])} {row['excerpt'][:80]}"
        times = clock(row["start"]), clock(row["end"])
        return [str(row[self.heading]), f"{row['score']:.2f}", row["recording"], *times, name]


def _fields(hit: Hit) -> dict[str, Any]:
    segment = hit.segment
    times = round(segment.start, 3), round(segment.end, 3)
    values = hit.recording.id, *times, segment.label, segment.title, round(hit.score, 6), round(hit.at, 3), hit.excerpt
    return dict(zip(FIELDS, values, strict=True))


@contextmanager
def opened(
    recordings: Dataset, hit_output: HitOutput, also_read: Sequence[Path] = (), /, **choices: Any
) -> Iterator[Archive]:
    """The archive. Recordings that failed are listed after whatever the block prints."""
    if hit_output.output:
        check_destination(hit_output.output, inputs=[*also_read, *(path for r in recordings for path in r.files)])
    archive = Archive(recordings, **choices)
    yield archive
    if archive.failures:
        raise BatchError(archive.failures, total=len(recordings))
