"""cuefuse new-pipeline"""

from typing import Annotated

from typer import Argument

from cuefuse.cli import options
from cuefuse.config.saving import as_yaml
from cuefuse.io.outputs import Outputs
from cuefuse.model.pipeline import Pipeline

HEADER = "# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.\n"


@options.taking("overwrite")
def new_pipeline(
    shared: options.Shared,
    preset: Annotated[str, Argument(help="The preset to start from.")],
    output: options.Output = None,
) -> None:
    """Write a preset out with its settings filled in. It runs as the preset does until what was learned is changed."""
    pipeline = Pipeline.load(preset, registry=shared.registry)
    extends = {"extends": pipeline.preset} if pipeline.preset else {}
    text = (HEADER if extends else "") + as_yaml(extends | pipeline.to_data(extractors=True) | {"choose": None})
    Outputs(f"new-pipeline {preset}", also_read=pipeline.files, overwrite=shared.overwrite).write(output, text)
