"""cuefuse download"""

from cuefuse.cli import options
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import DEFAULT_PRESET


def download(
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
) -> None:
    """Fetch every pretrained model that a pipeline may need, so that it then runs with no network."""
    overrides, plugins = options.overrides_of(settings), options.registry_of(plugin, registry)
    if model:
        Model.load(model, overrides=overrides, registry=plugins).pipeline.download()
    else:
        Pipeline.load(pipeline or DEFAULT_PRESET, overrides=overrides, registry=plugins).download()
    print("All the weights are here.")
