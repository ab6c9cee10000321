"""cuefuse download"""

from cuefuse.cli import options
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import DEFAULT_PRESET


@options.taking(*options.MODEL)
def download(shared: options.Shared) -> None:
    """Fetch every pretrained model that a pipeline may need, so that it then runs with no network."""
    if shared.model:
        Model.load(shared.model, **shared.setup).pipeline.download()
    else:
        Pipeline.load(shared.pipeline or DEFAULT_PRESET, **shared.setup).download()
    print("All the weights are here.")
