"""cuefuse new-plugin"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.authoring.scaffold import write_plugin_package
from cuefuse.plugin.entry import KINDS
from cuefuse.plugin.registry import Registry


def new_plugin(
    name: Annotated[Path, Argument(help="The name of the folder, the package and the plugin.")],
    kind: Annotated[str, Option(help=f"One of: {', '.join(KINDS)}.")] = "extractor",
) -> None:
    """Write the folder NAME: an installable package with a working plugin called NAME, and its test."""
    write_plugin_package(name, Registry.installed(), kind=kind)
    folder = shlex.quote(str(name.absolute()))
    print(f"Wrote {name}. Next:\n  pip install -e {folder}\n  pytest {folder}\n  cuefuse plugins {name.name}")
