"""Writes an installable package with a working plugin."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import write_text
from cuefuse.extraction.providers import Providers
from cuefuse.plugin.registry import Registry

TEMPLATE = Path(__file__).with_name("template")
NAME = re.compile(r"[A-Za-z]([\w-]{0,62}[A-Za-z0-9])?", re.ASCII)


def write_plugin_package(folder: Path, registry: Registry) -> None:
    """The package, its plugin and that plugin's track are all named after the folder."""
    name, module = folder.name, folder.name.replace("-", "_")
    if not NAME.fullmatch(name) or keyword.iskeyword(module):
        raise CuefuseError(f"{folder}: a plugin's name is letters, digits, - and _, and starts with a letter.")
    if folder.exists():
        raise CuefuseError(f"{folder}: exists already. Choose another name.")
    if registry.named(name, kind="extractor") or name in Providers(registry).known_tracks() or find_spec(module):
        raise CuefuseError(f"{name!r} is already the name of a plugin, a track or a Python module. Choose another.")
    values = {"name": name, "module": module, "cls": module.title().replace("_", "") + "Extractor"}
    for template in TEMPLATE.glob("*.txt"):
        text = Template(template.read_text(encoding="utf-8")).substitute(values)
        write_text(folder / template.stem.replace("MODULE", module), text)
