"""cuefuse tune"""

import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.cli import options, splitting
from cuefuse.evaluation import tuning
from cuefuse.extraction.batch.workers import Workers

log = logging.getLogger(__name__)


def tune(
    data: options.Data,
    pipeline: Annotated[str, Option("--pipeline", "-p", help="A preset or a pipeline file.")],
    grid: Annotated[
        list[str] | None, Option("--grid", "-g", metavar="PATH=A,B,...", help="A setting's values, as in C=1,10,100.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write the best pipeline to this .yaml file.")] = None,
    folds: splitting.Folds = None,
    leave_one_out: splitting.LeaveOneOut = False,
    holdout: splitting.Holdout = None,
    test: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Keep this share from the search, to score the best.",
            rich_help_panel=splitting.SPLITTING,
        ),
    ] = None,
    halving: Annotated[bool, Option(help="Start on part of the data, and give more to the better trials.")] = True,
    tolerance: splitting.Tolerance = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Search a pipeline's settings on validation folds, and write the best pipeline."""
    splitting.check_output(output, (".yaml", ".yml"), inputs=[*data, Path(pipeline)])
    result = tuning.tune(
        data,
        pipeline=pipeline,
        grid=dict(map(_values, grid or ())),
        folds=folds,
        leave_one_out=leave_one_out,
        holdout=holdout,
        test=test,
        halving=halving,
        tolerance=tolerance,
        overrides=options.overrides_of(settings),
        encoding=encoding,
        registry=options.registry_of(plugin, registry),
        workers=Workers(jobs=jobs, scheduler=scheduler),
    )
    print(result)
    if output:
        result.pipeline.save(output)
        log.info("Wrote %s.", output)


def _values(setting: str) -> tuple[str, list[Any]]:
    path, equals, values = setting.partition("=")
    if not equals:
        raise CuefuseError(f"--grid {setting}: write it as PATH=A,B,..., as in C=1,10,100.")
    return path.strip(), YamlDocument.parse(f"[{values}]", name=f"--grid {path}").data
