"""cuefuse similar"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.cli import hits, options


@options.taking(*hits.SHARED)
def similar(
    shared: options.Shared,
    example: Annotated[Path, Argument(help="A picture, a clip, or a recording with --at.")],
    inputs: options.Inputs,
    at: Annotated[
        str | None, Option(metavar="TIME", help="Use the example's segment at this time, as in 12:30.")
    ] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Use the stretch from --at to this time instead.")] = None,
    top: hits.Top = 10,
    fast: options.Fast = False,
    format: hits.Format = None,
    output: options.Output = None,
    views: hits.ViewsFile = None,
) -> None:
    """Find the segments most like an example, by what is said and seen."""
    given, start, end = shared.recording(example), options.seconds(at, "--at"), options.seconds(until, "--until")
    only = hits.filters(shared)

    def ask(archive: Archive) -> Iterable[tuple[int, Hit]]:
        return enumerate(archive.similar(given, at=start, until=end, top=top, **only), 1)

    hits.HitOutput("rank", format, output).answer(shared, "similar", inputs, ask, given, views=views, fast=fast)
