"""cuefuse cluster"""

from typing import Annotated

from typer import Option

from cuefuse.cli import hits, options
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.recordings.dataset import Dataset


def cluster(
    inputs: options.Inputs,
    looseness: Annotated[float, Option(min=-10, max=10, help="Above 0 for broader groups; 1 is a clear step.")] = 0.0,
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
    """Group the segments that tell the same story in different recordings."""
    plugins, hit_output = options.registry_of(plugin, registry), hits.HitOutput("group", format, output)
    recordings = Dataset(*inputs, encoding=encoding, registry=plugins, index=False)
    choices = {"pipeline": pipeline, "model": model, "views": views, "overrides": options.overrides_of(settings)}
    with hits.opened(recordings, hit_output, registry=plugins, workers=Workers(jobs=jobs), **choices) as archive:
        groups = archive.cluster(looseness=looseness)
        hit_output.send((number, hit) for number, group in enumerate(groups, start=1) for hit in group)
