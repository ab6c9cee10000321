"""cuefuse segment"""

import logging
from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.cli.results import Destination
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.problems import validated
from cuefuse.timeline.segments import Segments

log = logging.getLogger(__name__)


def segment(
    inputs: options.Inputs,
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    format: options.Format = None,
    output: options.Output = None,
    fast: options.Fast = False,
    count: Annotated[int | None, Option(help="About how many segments.")] = None,
    shortest: Annotated[float | None, Option(help="The shortest segment, in seconds.")] = None,
    detail: Annotated[float, Option(help="Above 0 for finer segments, below 0 for coarser; 1 is a clear step.")] = 0.0,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    sound_track: options.SoundTrack = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Split recordings into titled stories and commercials. With neither -p nor -m, a preset is picked for each."""
    plugins = options.registry_of(plugin, registry)
    controls = validated(Controls, {"count": count, "shortest": shortest, "detail": detail}, prefix="--")
    recordings = Dataset(*inputs, encoding=encoding, sound_track=sound_track, registry=plugins, index=False)
    destination = Destination(inputs, recordings, format, output, plugins)
    overrides = options.overrides_of(settings)
    segmenter = Segmenter(pipeline=pipeline, model=model, fast=fast, overrides=overrides, registry=plugins)
    outcomes = segmenter.each(recordings, controls=controls, workers=Workers(jobs=jobs, scheduler=scheduler))
    destination.deliver(_saying_which(outcomes, segmenter))


def _saying_which(outcomes: Iterable[Outcome[Segments]], segmenter: Segmenter) -> Iterator[Outcome[Segments]]:
    for outcome in outcomes:
        if not outcome.error and (used := outcome.result.meta["model"]) != segmenter.pipeline.name:
            log.info("%s: using the %s preset.", outcome.recording.id, used)
        yield outcome
