"""cuefuse search, similar and cluster"""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from cuefuse.apps.retrieval.archive import DAYS, Archive, Hit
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


@options.taking(*SHARED)
def search(
    shared: options.Shared,
    words: Annotated[str, Argument(help='What to look for, in quotes. Within them, "a phrase" must be exact.')],
    inputs: options.Inputs,
    top: Top = 10,
    exact: Annotated[bool, Option("--exact", help="The words are one exact phrase.")] = False,
    fast: options.Fast = False,
    format: Format = None,
    output: options.Output = None,
    views: ViewsFile = None,
) -> None:
    """Find segments by words, or nothing. Segments come from label files where there are some, else from the model."""
    found = _Finding(shared, f"search {words}", inputs, format, output, views, fast)
    found.send("rank", enumerate(found.archive.search(words, top=top, exact=exact, **found.filters), 1))


@options.taking(*SHARED)
def similar(
    shared: options.Shared,
    example: Annotated[Path, Argument(help="A picture, a clip, or a recording with --at.")],
    inputs: options.Inputs,
    at: Annotated[
        str | None, Option(metavar="TIME", help="Use the example's segment at this time, as in 12:30.")
    ] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Use the stretch from --at to this time instead.")] = None,
    top: Top = 10,
    fast: options.Fast = False,
    format: Format = None,
    output: options.Output = None,
    views: ViewsFile = None,
) -> None:
    """Find the segments most like an example, by what is said and seen."""
    given, start, end = shared.recording(example), options.seconds(at, "--at"), options.seconds(until, "--until")
    found = _Finding(shared, "similar", inputs, format, output, views, fast, given)
    found.send("rank", enumerate(found.archive.similar(given, at=start, until=end, top=top, **found.filters), 1))


@options.taking(*SHARED)
def cluster(
    shared: options.Shared,
    inputs: options.Inputs,
    looseness: Annotated[float, Option(min=-10, max=10, help="Above 0 for broader groups; 1 is a clear step.")] = 0.0,
    days: Annotated[float, Option(min=0, help="A group is aired within so many days.")] = DAYS,
    fast: options.Fast = False,
    format: Format = None,
    output: options.Output = None,
    views: ViewsFile = None,
) -> None:
    """Group the segments that tell the same story in different recordings."""
    found = _Finding(shared, "cluster", inputs, format, output, views, fast)
    groups = found.archive.cluster(looseness=looseness, days=days, **found.filters)
    found.send("group", ((number, hit) for number, group in enumerate(groups, 1) for hit in group))


class _Finding:
    """The archive to ask, and where its hits go. A wrong output is refused before any work."""

    def __init__(
        self,
        shared: options.Shared,
        command: str,
        inputs: Sequence[Path],
        format: str | None,
        output: Path | None,
        views: Path | None,
        fast: bool,
        *examples: Recording,
    ) -> None:
        def read() -> Iterator[Path]:
            from cuefuse.cli.protecting import files_read

            yield from files_read(shared, [*examples, *shared.recordings(*inputs)])
            yield from filter(None, [views])

        sources = [*inputs, *(example.path for example in examples)]
        self._outputs, self._output = Outputs(command, sources, also_read=read(), overwrite=shared.overwrite), output
        self._format = format or (output and ("json" if output.suffix.lower() == ".json" else "csv"))
        if output:
            self._outputs.check(output)
        reading = {name: getattr(shared, name) for name in READING}
        self.archive = Archive(inputs, views=views, fast=fast, workers=shared.workers, **reading, **shared.choice)
        self.filters = Filters(aired_from=shared.aired_from, aired_to=shared.aired_to, label=shared.labels)
        self.filters |= Filters(channel=shared.channels, programme=shared.programmes)

    def send(self, heading: str, hits: Iterable[tuple[int, Hit]]) -> None:
        """Each hit is numbered under `heading`. Recordings that failed are listed after them."""
        rows, archive = [{heading: number} | _fields(hit) for number, hit in hits], self.archive
        if self._format == "json":
            self._outputs.write(self._output, json.dumps(rows, ensure_ascii=False, indent=2) + "\n")
        elif self._format:
            cells = ([guarded(v) if isinstance(v, str) else str(v) for v in row.values()] for row in rows)
            self._outputs.write(self._output, sheet_text((heading, *FIELDS), cells))
        elif rows:
            dated = ["aired"] * any(row["aired"] for row in rows)
            lines = ([str(row[heading]), *_line(row, dated)] for row in rows)
            print_table((heading, "score", *dated, "recording", "start", "end", "title"), lines)
        if not rows:
            log.info("Nothing found in %d recordings.", len(archive.recordings))
        if archive.failures:
            raise BatchError(archive.failures, total=len(archive.recordings) + len(archive.failures))


def _line(row: Mapping[str, Any], dated: Sequence[str]) -> list[str]:
    name = row["title"] or row["label"]
    if row["excerpt"] or row["at"] > row["start"]:
        name = f"{name} | at {clock(row['at'])} {row['excerpt'][:80]}"
    aired = (row[key][:16].replace("T", " ") for key in dated)
    return [f"{row['score']:.2f}", *aired, row["recording"], clock(row["start"]), clock(row["end"]), name]


def _fields(hit: Hit) -> dict[str, Any]:
    segment = hit.segment
    times = round(segment.start, 3), round(segment.end, 3)
    values = hit.recording.id, *times, segment.label, segment.title, round(hit.score, 6), round(hit.at, 3), hit.excerpt
    return dict(
        zip(FIELDS, (*values, hit.channel, hit.programme, hit.aired.isoformat() if hit.aired else ""), strict=True)
    )
