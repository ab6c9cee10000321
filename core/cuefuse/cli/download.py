"""cuefuse download"""

from typing import Annotated

from typer import Option

from cuefuse.cli import options
from cuefuse.model.describing import record_tracks
from cuefuse.model.loading import load_pipeline
from cuefuse.model.segmenter import DEFAULT_PRESET


@options.taking(*options.MODEL)
def download(
    shared: options.Shared,
    records: Annotated[bool, Option(help="Also the models that find names and speakers for stories' records.")] = True,
) -> None:
    """Fetch every pretrained model that a pipeline may need, so that it then runs with no network."""
    pipeline = load_pipeline(shared.model or shared.pipeline or DEFAULT_PRESET, **shared.setup)
    pipeline.download()
    tracks = record_tracks(pipeline.registry).values() if records else ()
    for extractor in pipeline.track_index.providers.behind(tracks):
        extractor.download()
    print("All the weights are here.")
