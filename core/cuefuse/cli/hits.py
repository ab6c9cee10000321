"""What `search`, `similar` and `cluster` share: their options, and the table of what they found."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.apps.retrieval.filters import Filters
from cuefuse.cli import options
from cuefuse.cli.printing import print_table
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.exchange.sheet import guarded, sheet_text
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import clock

log = logging.getLogger(__name__)

Top = Annotated[int, Option("--top", "-n", min=1, help="How many segments to list.")]
Format = Annotated[Literal["csv", "json"] | None, Option("--format", "-f", help="In place of a table.")]
ViewsFile = Annotated[Path | None, options.in_panel("Setup", "A YAML file of the tracks and distances to compare by.")]

READING = ("encoding", "sound_track", "name_pattern")
SHARED = (*options.MODEL, *READING, *options.FILTERS, "overwrite", "jobs")
FIELDS = ("recording", "start", "end", "label", "title", "score", "at", "excerpt", "channel", "programme", "aired")


def filters(shared: options.Shared) -> Filters:
    return Filters(
        aired_from=shared.aired_from,
        aired_to=shared.aired_to,
        channel=shared.channels,
        programme=shared.programmes,
        label=shared.labels,
    )


@dataclass(frozen=True)
class HitOutput:
    """Where the hits go. Each is numbered under `heading`: by its rank, or by its group."""

    heading: str
    format: str | None
    output: Path | None

    def answer(
        self,
        shared: options.Shared,
        command: str,
        inputs: Sequence[Path],
        ask: Callable[[Archive], Iterable[tuple[int, Hit]]],
        *examples: Recording,
        views: Path | None,
        fast: bool,
    ) -> None:
        """Open the archive, ask it, and send the hits. Recordings that failed are listed after them."""

        def read() -> Iterator[Path]:
            from cuefuse.cli.protecting import files_read

            yield from files_read(shared, [*examples, *shared.recordings(*inputs)])
            yield from filter(None, [views])

        outputs = Outputs(command, [*inputs, *(e.path for e in examples)], also_read=read(), overwrite=shared.overwrite)
        if self.output:
            outputs.check(self.output)
        reading = {name: getattr(shared, name) for name in READING}
        archive = Archive(inputs, views=views, fast=fast, workers=shared.workers, **reading, **shared.choice)
        rows = [{self.heading: number} | _fields(hit) for number, hit in ask(archive)]
        self._send(rows, outputs)
        if not rows:
            log.info("Nothing found in %d recordings.", len(archive.recordings))
        if archive.failures:
            raise BatchError(archive.failures, total=len(archive.recordings) + len(archive.failures))

    def _send(self, rows: Sequence[Mapping[str, Any]], outputs: Outputs) -> None:
        is_json = self.format == "json" or (not self.format and self.output and self.output.suffix.lower() == ".json")
        if is_json:
            outputs.write(self.output, json.dumps(rows, ensure_ascii=False, indent=2) + "\n")
        elif self.format or self.output:
            cells = ([guarded(v) if isinstance(v, str) else str(v) for v in row.values()] for row in rows)
            outputs.write(self.output, sheet_text((self.heading, *FIELDS), cells))
        elif rows:
            dated = ["aired"] * any(row["aired"] for row in rows)
            lines = (self._line(row, dated) for row in rows)
            print_table((self.heading, "score", *dated, "recording", "start", "end", "title"), lines)

    def _line(self, row: Mapping[str, Any], dated: Sequence[str]) -> list[str]:
        name = row["title"] or row["label"]
        if row["excerpt"] or row["at"] > row["start"]:
            name = f"{name} | at {clock(row['at'])} {row['excerpt'][:80]}"
        aired, times = (row[key][:16].replace("T", " ") for key in dated), (clock(row["start"]), clock(row["end"]))
        return [str(row[self.heading]), f"{row['score']:.2f}", *aired, row["recording"], *times, name]


def _fields(hit: Hit) -> dict[str, Any]:
    segment = hit.segment
    times = round(segment.start, 3), round(segment.end, 3)
    values = hit.recording.id, *times, segment.label, segment.title, round(hit.score, 6), round(hit.at, 3), hit.excerpt
    return dict(
        zip(FIELDS, (*values, hit.channel, hit.programme, hit.aired.isoformat() if hit.aired else ""), strict=True)
    )
