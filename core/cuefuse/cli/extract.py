"""cuefuse extract"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from cuefuse.cli import options
from cuefuse.cli.results import ResultOutput
from cuefuse.model.track_finder import TrackFinder


@options.taking(*options.MODEL, *options.FORMAT, *options.READING, *options.LLM, *options.RUNNING)
def extract(
    shared: options.Shared,
    source: Annotated[Path, Argument(metavar="INPUT", help="A media file, a transcript, or a folder of them.")],
    track: Annotated[str, Argument(help="Such as shots, speech, music, faces, anchor, screen_text or words.")],
    output: options.OutputOrFolder = None,
) -> None:
    """Write one track of a recording. `cuefuse plugins` lists the tracks."""
    finder = TrackFinder(track, **shared.choice)
    extractors = finder.pipeline.track_index.providers.behind([track]) if not finder.segmenter else []
    destination = ResultOutput(shared, f"extract {track}", [source], output, finder.pipeline, extractors)
    destination.deliver(finder.extract)
