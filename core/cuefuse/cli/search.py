"""cuefuse search"""

from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.cli import hits, options


@options.taking(*hits.SHARED)
def search(
    shared: options.Shared,
    words: Annotated[str, Argument(help='What to look for, in quotes. Within them, "a phrase" must be exact.')],
    inputs: options.Inputs,
    top: hits.Top = 10,
    exact: Annotated[bool, Option("--exact", help="The words are one exact phrase.")] = False,
    fast: options.Fast = False,
    format: hits.Format = None,
    output: options.Output = None,
    views: hits.ViewsFile = None,
) -> None:
    """Find segments by words, or nothing. Segments come from label files where there are some, else from the model."""
    only = hits.filters(shared)

    def ask(archive: Archive) -> Iterable[tuple[int, Hit]]:
        return enumerate(archive.search(words, top=top, exact=exact, **only), 1)

    hits.HitOutput("rank", format, output).answer(shared, f"search {words}", inputs, ask, views=views, fast=fast)
