"""cuefuse search"""

from typing import Annotated

from typer import Argument

from cuefuse.cli import hits, options


@options.taking(*hits.SHARED)
def search(
    shared: options.Shared,
    words: Annotated[str, Argument(help="What to look for, in quotes.")],
    inputs: options.Inputs,
    top: hits.Top = 10,
    format: hits.Format = None,
    output: options.Output = None,
    views: hits.ViewsFile = None,
) -> None:
    """Find segments by words. Segments come from label files where there are some, else from the model."""
    hits.HitOutput("rank", format, output).answer(
        shared, f"search {words}", inputs, views, lambda archive: enumerate(archive.search(words, top=top), 1)
    )
