"""cuefuse download"""

from cuefuse.cli import options
from cuefuse.model.loading import load_pipeline
from cuefuse.model.segmenter import DEFAULT_PRESET


@options.taking(*options.MODEL)
def download(shared: options.Shared) -> None:
    """Fetch every pretrained model that a pipeline may need, so that it then runs with no network."""
    load_pipeline(shared.model or shared.pipeline or DEFAULT_PRESET, **shared.setup).download()
    print("All the weights are here.")
