"""The commands for authors of plugins and pipelines."""

import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.authoring.scaffold import write_plugin_package
from cuefuse.authoring.schemas import pipeline_schema
from cuefuse.cli import options
from cuefuse.config.saving import as_yaml
from cuefuse.io.outputs import Outputs
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.entry import KINDS
from cuefuse.plugin.registry import Registry

HEADER = "# What is deleted here comes from the preset again. To drop a learner or a branch, set it to false.\n"


def new_plugin(
    name: Annotated[Path, Argument(help="The name of the folder, the package and the plugin.")],
    kind: Annotated[str, Option(help=f"One of: {', '.join(KINDS)}.")] = "extractor",
) -> None:
    """Write the folder NAME: an installable package with a working plugin called NAME, and its test."""
    write_plugin_package(name, Registry.installed(), kind=kind)
    folder = shlex.quote(str(name.absolute()))
    print(f"Wrote {name}. Next:\n  pip install -e {folder}\n  pytest {folder}\n  cuefuse plugins {name.name}")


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


@options.taking()
def schema(shared: options.Shared) -> None:
    """Print the JSON Schema of pipeline files, with every plugin's settings, for an editor to complete and check."""
    print(json.dumps(pipeline_schema(shared.registry), indent=1))
