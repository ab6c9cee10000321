"""cuefuse cluster"""

from collections.abc import Iterable
from typing import Annotated

from typer import Option

from cuefuse.apps.retrieval.archive import DAYS, Archive, Hit
from cuefuse.cli import hits, options


@options.taking(*hits.SHARED)
def cluster(
    shared: options.Shared,
    inputs: options.Inputs,
    looseness: Annotated[float, Option(min=-10, max=10, help="Above 0 for broader groups; 1 is a clear step.")] = 0.0,
    days: Annotated[float, Option(min=0, help="A group is aired within so many days.")] = DAYS,
    fast: options.Fast = False,
    format: hits.Format = None,
    output: options.Output = None,
    views: hits.ViewsFile = None,
) -> None:
    """Group the segments that tell the same story in different recordings."""
    only = hits.filters(shared)

    def ask(archive: Archive) -> Iterable[tuple[int, Hit]]:
        groups = archive.cluster(looseness=looseness, days=days, **only)
        return ((number, hit) for number, group in enumerate(groups, 1) for hit in group)

    hits.HitOutput("group", format, output).answer(shared, "cluster", inputs, ask, views=views, fast=fast)
