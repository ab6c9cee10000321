"""cuefuse evaluate"""

import json
from typing import Annotated

from typer import Option

from cuefuse.cli import options, splitting
from cuefuse.evaluation import evaluating
from cuefuse.extraction.batch.workers import Workers


def evaluate(
    data: options.Data,
    model: Annotated[str | None, Option("--model", "-m", help="A model file or a preset, to score as it is.")] = None,
    pipeline: Annotated[
        str | None, Option("--pipeline", "-p", help="A preset or a pipeline file, to fit and score fold by fold.")
    ] = None,
    folds: splitting.Folds = None,
    leave_one_out: splitting.LeaveOneOut = False,
    holdout: splitting.Holdout = None,
    tolerance: splitting.Tolerance = None,
    trecvid: Annotated[bool, Option("--trecvid", help="Count every find near a true boundary as correct.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Score a model, or cross-validate a pipeline, on labelled recordings or a table."""
    report = evaluating.evaluate(
        data,
        model=model,
        pipeline=pipeline,
        folds=folds,
        leave_one_out=leave_one_out,
        holdout=holdout,
        tolerance=tolerance,
        matching="trecvid" if trecvid else "one-to-one",
        overrides=options.overrides_of(settings),
        encoding=encoding,
        registry=options.registry_of(plugin, registry),
        workers=Workers(jobs=jobs, scheduler=scheduler),
    )
    print(json.dumps(report.to_dict()) if as_json else report)
