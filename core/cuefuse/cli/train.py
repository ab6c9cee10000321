"""cuefuse train"""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.exchange.writing import check_destination
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.model.adaptation import adapt
from cuefuse.model.pipeline import Pipeline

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
    plugins, overrides = options.registry_of(plugin, registry), options.overrides_of(settings)
    if len({pipeline, start} - {None}) != 1:
        raise CuefuseError("name a pipeline with -p, or a preset to adapt with --from (and change that with --set).")
    loaded = None if start else Pipeline.load(pipeline or "", overrides=overrides, registry=plugins)
    check_destination(output, inputs=[*data, Path(pipeline or start or "")])
    if loaded and loaded.spec.table:
        from cuefuse.model.tables.training import fit_table

        model = fit_table(loaded, data, encoding=encoding)
    else:
        recordings = Dataset(*data, encoding=encoding, sound_track=sound_track, registry=plugins)
        check_destination(output, inputs=[file for recording in recordings for file in recording.files])
        workers = Workers(jobs=jobs, scheduler=scheduler)
        if loaded:
            model = loaded.fit(recordings, workers=workers)
        else:
            model = adapt(start or "", recordings, overrides=overrides, registry=plugins, workers=workers)
    model.save(output)
    log.info("Wrote %s.", output)
