"""cuefuse train"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.batch.workers import Workers
from cuefuse.cli import options
from cuefuse.errors import CuefuseError
from cuefuse.exchange.writing import check_destination
from cuefuse.pipeline.pipeline import Pipeline
from cuefuse.recordings.dataset import Dataset

log = logging.getLogger(__name__)


def train(
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    pipeline: options.PipelineName = None,
    start: Annotated[
        str | None, Option("--from", metavar="PRESET", help="Adapt this preset or model file, instead of -p.")
    ] = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    sound_track: options.SoundTrack = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Fit a pipeline on labelled recordings or tables, or adapt a preset with a few recordings."""
    plugins = options.registry_of(plugin, registry)
    if not pipeline:
        raise CuefuseError("name a pipeline with -p, or a preset to adapt with --from.")
    loaded = Pipeline.load(pipeline, overrides=options.overrides_of(settings), registry=plugins)
    loaded.require_saveable()
    recordings = (
        None if loaded.spec.table else Dataset(*data, encoding=encoding, sound_track=sound_track, registry=plugins)
    )
    check_destination(output, inputs=[*data, Path(pipeline), *(file for r in recordings or () for file in r.files)])
    model = loaded.fit(recordings or data, workers=Workers(jobs=jobs, scheduler=scheduler))
    model.save(output)
    log.info("Wrote %s.", output)
