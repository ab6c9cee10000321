"""What the commands that split labelled data and score it have in common."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.writing import check_destination

SPLITTING = "Splitting"

Folds = Annotated[
    int | None, Option(metavar="K", help="Folds of whole groups; 5 by default.", rich_help_panel=SPLITTING)
]
LeaveOneOut = Annotated[bool, Option("--leave-one-out", help="A fold for each group.", rich_help_panel=SPLITTING)]
Holdout = Annotated[
    float | None, Option(metavar="SHARE", help="No folds: score this share of the data.", rich_help_panel=SPLITTING)
]
Tolerance = Annotated[
    float | None, Option(metavar="S", help="Seconds within which a boundary is found; the pipeline's by default.")
]


def check_output(path: Path | None, suffixes: Sequence[str], *, inputs: Sequence[Path]) -> None:
    """Before the long work. No recording or table inside a folder of inputs has one of these suffixes."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise CuefuseError(f"{path}: give the output a name that ends in {suffixes[0]}.")
    check_destination(path, inputs=inputs)
