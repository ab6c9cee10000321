"""cuefuse evaluate"""

import json
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.evaluation import evaluating


@options.taking(*options.SPLITTING, *options.RUNNING, "set", "encoding")
def evaluate(
    shared: options.Shared,
    data: options.Data,
    model: Annotated[str | None, Option("--model", "-m", help="A model file or a preset, to score as it is.")] = None,
    pipeline: Annotated[
        str | None, Option("--pipeline", "-p", help="A preset or a pipeline file, to fit and score fold by fold.")
    ] = None,
    trecvid: Annotated[bool, Option("--trecvid", help="Count every find near a true boundary as correct.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a model, or cross-validate a pipeline, on labelled recordings or a table."""
    report = evaluating.evaluate(
        data, model=model, pipeline=pipeline, matching="trecvid" if trecvid else "one-to-one", **shared.scoring
    )
    print(json.dumps(report.to_dict()) if as_json else report)
