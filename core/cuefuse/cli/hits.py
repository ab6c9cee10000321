"""What `search`, `similar` and `cluster` share: their options, and the table of what they found."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.cli import options
from cuefuse.cli.printing import print_table
from cuefuse.cli.protecting import files_read
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.exchange.sheet import guarded, sheet_text
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import clock

Top = Annotated[int, Option("--top", "-n", min=1, help="How many segments to list.")]
Format = Annotated[Literal["csv", "json"] | None, Option("--format", "-f", help="In place of a table.")]
ViewsFile = Annotated[Path | None, options.in_panel("Setup", "A YAML file of the tracks and distances to compare by.")]

SHARED = (*options.MODEL, "overwrite", "encoding", "jobs")
FIELDS = ("recording", "start", "end", "label", "title", "score", "at", "excerpt")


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
        views: Path | None,
        ask: Callable[[Archive], Iterable[tuple[int, Hit]]],
        *examples: Recording,
    ) -> None:
        """Open the archive, ask it, and send the hits. Recordings that failed are listed after them."""
        recordings = shared.recordings(*inputs)
        read = chain(files_read(shared, [*examples, *recordings]), [views] if views else [])
        outputs = Outputs(command, [*inputs, *(e.path for e in examples)], also_read=read, overwrite=shared.overwrite)
        if self.output:
            outputs.check(self.output)
        archive = Archive(recordings, views=views, workers=shared.workers, **shared.choice)
        self._send(ask(archive), outputs)
        if archive.failures:
            raise BatchError(archive.failures, total=len(recordings))

    def _send(self, numbered: Iterable[tuple[int, Hit]], outputs: Outputs) -> None:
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
        outputs.write(self.output, text)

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
