"""cuefuse similar"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import hits, options
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.exchange.times import typed_seconds
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.io.recordings.recording import Recording


def similar(
    example: Annotated[Path, Argument(help="A picture, a clip, or a recording with --at.")],
    inputs: options.Inputs,
    at: Annotated[
        str | None, Option(metavar="TIME", help="Use the example's segment at this time, as in 12:30.")
    ] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Use the stretch from --at to this time instead.")] = None,
    top: hits.Top = 10,
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    format: hits.Format = None,
    output: hits.Output = None,
    views: hits.ViewsFile = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
) -> None:
    """Find the segments most like an example, by what is said and seen."""
    plugins, hit_output = options.registry_of(plugin, registry), hits.HitOutput("rank", format, output)
    recordings = Dataset(*inputs, encoding=encoding, registry=plugins, index=False)
    given = Recording.from_path(example, encoding=encoding, registry=plugins)
    start, end = _seconds(at), _seconds(until)
    choices = {"pipeline": pipeline, "model": model, "views": views, "overrides": options.overrides_of(settings)}
    with hits.opened(
        recordings, hit_output, given.files, registry=plugins, workers=Workers(jobs=jobs), **choices
    ) as archive:
        hit_output.send(enumerate(archive.similar(given, at=start, until=end, top=top), start=1))


def _seconds(time: str | None) -> float | None:
    seconds = None if time is None else typed_seconds(time)
    if time is not None and seconds is None:
        raise CuefuseError(f"{time!r} is not a time. Write seconds, or a time such as 12:30.")
    return seconds
