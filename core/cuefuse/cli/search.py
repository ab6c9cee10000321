"""cuefuse search"""

from typing import Annotated

from typer import Argument

from cuefuse.cli import hits, options
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.recordings.dataset import Dataset


def search(
    words: Annotated[str, Argument(help="What to look for, in quotes.")],
    inputs: options.Inputs,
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
    """Find segments by words. Segments come from label files where there are some, else from the model."""
    plugins, hit_output = options.registry_of(plugin, registry), hits.HitOutput("rank", format, output)
    recordings = Dataset(*inputs, encoding=encoding, registry=plugins, index=False)
    choices = {"pipeline": pipeline, "model": model, "views": views, "overrides": options.overrides_of(settings)}
    with hits.opened(recordings, hit_output, registry=plugins, workers=Workers(jobs=jobs), **choices) as archive:
        hit_output.send(enumerate(archive.search(words, top=top), start=1))
