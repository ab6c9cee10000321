"""cuefuse segment"""

import logging
from functools import partial
from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.cli.results import Result, ResultOutput
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.problems import validated

log = logging.getLogger(__name__)


@options.taking(*options.MODEL, *options.FORMAT, *options.READING, "name_pattern", *options.LLM, *options.RUNNING)
def segment(
    shared: options.Shared,
    inputs: options.Inputs,
    output: options.OutputOrFolder = None,
    fast: options.Fast = False,
    count: Annotated[int | None, Option(help="About how many segments.")] = None,
    shortest: Annotated[float | None, Option(help="The shortest segment, in seconds.")] = None,
    detail: Annotated[float, Option(help="Above 0 for finer segments, below 0 for coarser; 1 is a clear step.")] = 0.0,
    watch: Annotated[bool, Option("--watch", help="Keep running, and take each new recording in the folders.")] = False,
    settle: Annotated[
        float,
        Option(min=0.1, max=86_400, help="With --watch: the seconds for which a recording must have stopped growing."),
    ] = 20.0,
) -> None:
    """Split recordings into titled stories and commercials. With neither -p nor -m, a preset is picked for each."""
    controls = validated(Controls, {"count": count, "shortest": shortest, "detail": detail}, prefix="--")
    segmenter = Segmenter(fast=fast, **shared.choice)
    find = partial(segmenter.segment, controls=controls)
    destination = partial(ResultOutput, shared, "segment", inputs, output, segmenter.pipeline, ())
    if watch:
        from cuefuse.cli.watch import Watch

        Watch(shared, inputs, find, destination, fast=fast, choices=controls.model_dump()).run(settle=settle)
        return

    def say_which(outcome: Outcome[Result]) -> None:
        if (used := outcome.result.meta["model"]) != segmenter.pipeline.name:
            log.info("%s: using the %s preset.", outcome.recording.id, used)

    destination(None).deliver(find, say_which)
