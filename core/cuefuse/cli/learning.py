"""The commands that fit, score or apply a model on labelled recordings or tables."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cuefuse
from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.protecting import files_read
from cuefuse.io.outputs import Outputs, is_stream
from cuefuse.model.loading import load_pipeline

log = logging.getLogger(__name__)

SCORING = (*options.SPLITTING, *options.RUNNING, "set", "encoding")


@options.taking(*options.READING, *options.RUNNING, "pipeline", "set", "overwrite")
def train(
    shared: options.Shared,
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    start: Annotated[
        str | None, Option("--from", metavar="PRESET", help="Adapt this preset or model file, instead of -p.")
    ] = None,
) -> None:
    """Fit a pipeline on labelled recordings or tables, or adapt a preset with a few recordings."""
    if bool(shared.pipeline) == bool(start):
        raise CuefuseError("name a pipeline with -p, or a preset to adapt with --from (and change that with --set).")
    outputs = _outputs(shared, "train", data, [shared.pipeline or start or ""], output)
    if start:
        model = cuefuse.adapt(start, shared.recordings(*data, index=True), workers=shared.workers, **shared.setup)
    else:
        pipeline = load_pipeline(shared.pipeline or "", **shared.setup)
        inputs = data if pipeline.spec.table else shared.recordings(*data, index=True)
        model = pipeline.fit(inputs, encoding=shared.encoding, workers=shared.workers)
    outputs.write(output, model.to_bytes())
    log.info("Wrote %s.", output)


@options.taking(*SCORING)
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
    report = cuefuse.evaluate(
        data, model=model, pipeline=pipeline, matching="trecvid" if trecvid else "one-to-one", **shared.scoring
    )
    print(json.dumps(report.to_dict()) if as_json else report)


@options.taking(*SCORING, "overwrite")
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
    outputs = _outputs(shared, "tune", data, [pipeline], output, ".yaml", ".yml")
    values = options.assignments(grid, "--grid", "C=1,10,100", lists=True)
    result = cuefuse.tune(data, pipeline=pipeline, grid=values, test=test, halving=halving, **shared.scoring)
    print(result)
    if output:
        outputs.write(output, result.pipeline.to_yaml())
        log.info("Wrote %s.", output)


@options.taking(*SCORING, "overwrite")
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
    outputs = _outputs(shared, "compare", data, pipelines, output, ".html", ".htm")
    result = cuefuse.compare(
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


@options.taking("encoding", "overwrite")
def predict(
    shared: options.Shared,
    tables: Annotated[list[Path], Argument(metavar="TABLE...", help="One CSV file, one a modality, or their folder.")],
    model: Annotated[str, Option("--model", "-m", help="A model that was trained on a table.")],
    output: options.Output = None,
) -> None:
    """Classify the rows of a table. Writes CSV: each row's id, its label, and each class's probability."""
    outputs = _outputs(shared, "predict", tables, [model], output)
    predictions = cuefuse.predict(tables, model=model, encoding=shared.encoding, registry=shared.registry)
    outputs.write(output, predictions.to_csv())


def _outputs(
    shared: options.Shared,
    command: str,
    data: Sequence[Path],
    pipelines: Sequence[str],
    output: Path | None,
    *suffixes: str,
) -> Outputs:
    """Checks the output, whose name may need one of `suffixes`."""

    def read() -> Iterator[Path]:
        from cuefuse.model.tables.sheets import table_paths

        recordings: list[cuefuse.Recording] = []
        for path in data:
            with suppress(CuefuseError):  # a folder of recordings
                yield from table_paths([path])
            with suppress(CuefuseError):  # a folder of tables
                recordings += shared.recordings(path)
        yield from files_read(shared, recordings, pipelines)

    outputs = Outputs(command, data, also_read=read(), overwrite=shared.overwrite)
    if output:
        outputs.check(output)
        if suffixes and output.suffix.lower() not in suffixes and not is_stream(output):
            raise CuefuseError(f"{output}: give the output a name that ends in {suffixes[0]}.")
    return outputs
