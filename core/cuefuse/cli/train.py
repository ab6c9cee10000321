"""cuefuse train"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.protecting import learning_outputs
from cuefuse.model.adaptation import adapt
from cuefuse.model.loading import load_pipeline

log = logging.getLogger(__name__)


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
    outputs = learning_outputs(shared, "train", data, [shared.pipeline or start or ""], output)
    if start:
        model = adapt(start, shared.recordings(*data, index=True), workers=shared.workers, **shared.setup)
    else:
        pipeline = load_pipeline(shared.pipeline or "", **shared.setup)
        inputs = data if pipeline.spec.table else shared.recordings(*data, index=True)
        model = pipeline.fit(inputs, encoding=shared.encoding, workers=shared.workers)
    outputs.write(output, model.to_bytes())
    log.info("Wrote %s.", output)
