"""cuefuse extract"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from cuefuse.cli import options
from cuefuse.cli.results import Destination
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.model.track_finder import TrackFinder


def extract(
    source: Annotated[Path, Argument(metavar="INPUT", help="A media file, a transcript, or a folder of them.")],
    track: Annotated[str, Argument(help="Such as shots, speech, music, faces, anchor, screen_text or words.")],
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    format: options.Format = None,
    output: options.Output = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    sound_track: options.SoundTrack = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write one track of a recording. `cuefuse plugins` lists the tracks."""
    plugins = options.registry_of(plugin, registry)
    recordings = Dataset(source, encoding=encoding, sound_track=sound_track, registry=plugins, index=False)
    destination = Destination([source], recordings, format, output, plugins)
    finder = TrackFinder(
        track, pipeline=pipeline, model=model, overrides=options.overrides_of(settings), registry=plugins
    )
    destination.deliver(Workers(jobs=jobs, scheduler=scheduler).each(finder.extract, recordings, registry=plugins))
