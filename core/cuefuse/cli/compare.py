"""cuefuse compare"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.cli.protecting import learning_outputs
from cuefuse.evaluation import comparison

log = logging.getLogger(__name__)


@options.taking(*options.SPLITTING, *options.RUNNING, "set", "encoding", "overwrite")
def compare(
    shared: options.Shared,
    data: options.Data,
    pipelines: Annotated[list[str], Option("--pipeline", "-p", help="A preset or a pipeline file. Give -p for each.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the report, with curves, to this .html file.")
    ] = None,
    variants: Annotated[
        bool, Option(help="Add the first pipeline with each modality alone, and early or late.")
    ] = True,
    baselines: Annotated[bool, Option(help="Add the baseline presets.")] = True,
) -> None:
    """Score several pipelines, each modality, early against late fusion, and the baselines, on the same folds."""
    outputs = learning_outputs(shared, "compare", data, pipelines, output, ".html", ".htm")
    result = comparison.compare(
        data,
        pipelines=pipelines,
        variants=variants,
        baselines=baselines,
        learning_curves=bool(output),
        **shared.scoring,
    )
    print(result)
    if output:
        outputs.write(output, result.to_html())
        log.info("Wrote %s.", output)
