"""cuefuse segment"""

import logging
from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.cli.results import ResultOutput
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.problems import validated
from cuefuse.timeline.segments import Segments

log = logging.getLogger(__name__)


@options.taking(*options.MODEL, *options.FORMAT, *options.READING, *options.LLM, *options.RUNNING)
def segment(
    shared: options.Shared,
    inputs: options.Inputs,
    output: options.OutputOrFolder = None,
    fast: options.Fast = False,
    count: Annotated[int | None, Option(help="About how many segments.")] = None,
    shortest: Annotated[float | None, Option(help="The shortest segment, in seconds.")] = None,
    detail: Annotated[float, Option(help="Above 0 for finer segments, below 0 for coarser; 1 is a clear step.")] = 0.0,
) -> None:
    """Split recordings into titled stories and commercials. With neither -p nor -m, a preset is picked for each."""
    controls = validated(Controls, {"count": count, "shortest": shortest, "detail": detail}, prefix="--")
    segmenter = Segmenter(fast=fast, **shared.choice)
    destination = ResultOutput(shared, "segment", inputs, output, segmenter.pipeline)
    outcomes = segmenter.each(destination.recordings, controls=controls, workers=shared.workers)
    destination.deliver(_saying_which(outcomes, segmenter))


def _saying_which(outcomes: Iterable[Outcome[Segments]], segmenter: Segmenter) -> Iterator[Outcome[Segments]]:
    for outcome in outcomes:
        if not outcome.error and (used := outcome.result.meta["model"]) != segmenter.pipeline.name:
            log.info("%s: using the %s preset.", outcome.recording.id, used)
        yield outcome
