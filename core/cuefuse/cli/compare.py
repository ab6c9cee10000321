"""cuefuse compare"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.cli import options, splitting
from cuefuse.evaluation import comparison
from cuefuse.extraction.batch.workers import Workers

log = logging.getLogger(__name__)


def compare(
    data: options.Data,
    pipelines: Annotated[list[str], Option("--pipeline", "-p", help="A preset or a pipeline file. Give -p for each.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the report, with curves, to this .html file.")
    ] = None,
    variants: Annotated[
        bool, Option(help="Add the first pipeline with each modality alone, and early or late.")
    ] = True,
    baselines: Annotated[bool, Option(help="Add the baseline presets.")] = True,
    folds: splitting.Folds = None,
    leave_one_out: splitting.LeaveOneOut = False,
    holdout: splitting.Holdout = None,
    tolerance: splitting.Tolerance = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Score several pipelines, each modality, early against late fusion, and the baselines, on the same folds."""
    splitting.check_output(output, (".html", ".htm"), inputs=[*data, *map(Path, pipelines)])
    result = comparison.compare(
        data,
        pipelines=pipelines,
        variants=variants,
        baselines=baselines,
        learning_curves=output is not None,
        folds=folds,
        leave_one_out=leave_one_out,
        holdout=holdout,
        tolerance=tolerance,
        overrides=options.overrides_of(settings),
        encoding=encoding,
        registry=options.registry_of(plugin, registry),
        workers=Workers(jobs=jobs, scheduler=scheduler),
    )
    print(result)
    if output:
        result.save(output)
        log.info("Wrote %s.", output)
