"""cuefuse tune"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.cli.protecting import learning_outputs
from cuefuse.evaluation import tuning

log = logging.getLogger(__name__)


@options.taking(*options.SPLITTING, *options.RUNNING, "set", "encoding", "overwrite")
def tune(
    shared: options.Shared,
    data: options.Data,
    pipeline: Annotated[str, Option("--pipeline", "-p", help="A preset or a pipeline file.")],
    grid: Annotated[
        list[str] | None, Option("--grid", "-g", metavar="PATH=A,B,...", help="A setting's values, as in C=1,10,100.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write the best pipeline to this .yaml file.")] = None,
    test: Annotated[
        float | None,
        options.in_panel("Splitting", "Keep this share from the search, to score the best.", metavar="SHARE"),
    ] = None,
    halving: Annotated[bool, Option(help="Start on part of the data, and give more to the better trials.")] = True,
) -> None:
    """Search a pipeline's settings on validation folds, and write the best pipeline."""
    outputs = learning_outputs(shared, "tune", data, [pipeline], output, ".yaml", ".yml")
    values = options.assignments(grid, "--grid", "C=1,10,100", lists=True)
    result = tuning.tune(data, pipeline=pipeline, grid=values, test=test, halving=halving, **shared.scoring)
    print(result)
    if output:
        outputs.write(output, result.pipeline.to_yaml())
        log.info("Wrote %s.", output)
