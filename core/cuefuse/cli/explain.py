"""cuefuse explain"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.cli import options
from cuefuse.evaluation.explanation import explaining


@options.taking(*options.MODEL, *options.READING, *options.LLM)
def explain(
    shared: options.Shared,
    path: Annotated[Path | None, Argument(metavar="[INPUT]", help="A media file or a transcript.")] = None,
    at: Annotated[str | None, Option(metavar="TIME", help="The time to explain, as 245 or 4:05.")] = None,
) -> None:
    """Say what a model or preset has learned. With INPUT and --at, say why there is or is not a boundary there."""
    seconds = options.seconds(at, "--at")
    print(explaining.explain(shared.recording(path) if path else None, at=seconds, **shared.choice))
