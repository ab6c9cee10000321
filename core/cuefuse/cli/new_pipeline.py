"""cuefuse new-pipeline"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import write_text
from cuefuse.cli import options
from cuefuse.config.saving import as_yaml
from cuefuse.model.pipeline import Pipeline

HEADER = "# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.\n"


def new_pipeline(
    preset: Annotated[str, Argument(help="The preset to start from.")],
    output: Annotated[Path | None, Option("--output", "-o", help="A new file; standard output by default.")] = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
) -> None:
    """Write a preset out with its settings filled in. It runs as the preset does until what was learned is changed."""
    pipeline = Pipeline.load(preset, registry=options.registry_of(plugin, registry))
    extends = {"extends": pipeline.preset} if pipeline.preset else {}
    text = (HEADER if extends else "") + as_yaml(extends | pipeline.to_data(extractors=True) | {"choose": None})
    if output is None:
        print(text, end="")
    elif output.exists():
        raise CuefuseError(f"{output}: exists already. Choose another name.")
    else:
        write_text(output, text)
