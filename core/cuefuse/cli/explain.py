"""cuefuse explain"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.evaluation.explanation import explaining
from cuefuse.io.exchange.times import clock_seconds
from cuefuse.io.recordings.recording import Recording


def explain(
    path: Annotated[Path | None, Argument(metavar="[INPUT]", help="A media file or a transcript.")] = None,
    at: Annotated[str | None, Option(metavar="TIME", help="The time to explain, as 245 or 4:05.")] = None,
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    sound_track: options.SoundTrack = None,
) -> None:
    """Say what a model or preset has learned. With INPUT and --at, say why there is or is not a boundary there."""
    plugins = options.registry_of(plugin, registry)
    seconds = None if at is None else _seconds(at)
    recording = (
        Recording.from_path(path, encoding=encoding, sound_track=sound_track, registry=plugins) if path else None
    )
    overrides = options.overrides_of(settings)
    print(
        explaining.explain(recording, at=seconds, pipeline=pipeline, model=model, overrides=overrides, registry=plugins)
    )


def _seconds(time: str) -> float:
    seconds = clock_seconds(time if ":" in time or time[-1:].isalpha() else f"{time}s")
    if seconds is None:
        raise CuefuseError(f"--at {time}: write a time as 245, 245.5 or 4:05.")
    return seconds
