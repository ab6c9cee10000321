"""Writes an installable package with a working plugin."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.files import write_text
from cuefuse.extraction.providers import Providers
from cuefuse.plugin.entry import KINDS
from cuefuse.plugin.registry import Registry

TEMPLATE = Path(__file__).with_name("template")
NAME = re.compile(r"[A-Za-z]([\w-]{0,62}[A-Za-z0-9])?", re.ASCII)
USAGE = {
    "extractor": "`cuefuse extract talk.vtt $name` prints its track. A pipeline lists `$name` in a branch's `tracks`.",
    "learner": "A pipeline lists `$name` under `learners`, and in a branch's `tracks`.",
    "transform": "A pipeline lists `$name` in a branch's `transforms`.",
    "titler": "A pipeline lists `$name` under `titlers`.",
    "reader": "Labels beside a recording are then read from `talk.chapters.$suffix`.",
    "writer": "`cuefuse segment talk.vtt -f $name` writes it.",
}


def write_plugin_package(folder: Path, registry: Registry, *, kind: str = "extractor") -> None:
    """The package, its plugin and any track of that plugin are all named after the folder."""
    name, module = folder.name, folder.name.replace("-", "_")
    if kind not in KINDS:
        raise CuefuseError(f"There is no kind of plugin called {kind!r}. {suggestion(kind, KINDS)}")
    if not NAME.fullmatch(name) or keyword.iskeyword(module):
        raise CuefuseError(f"{folder}: a plugin's name is letters, digits, - and _, and starts with a letter.")
    if folder.exists():
        raise CuefuseError(f"{folder}: exists already. Choose another name.")
    if registry.named(name, kind=kind) or name in Providers(registry).known_tracks() or find_spec(module):
        raise CuefuseError(f"{name!r} is already the name of a plugin, a track or a Python module. Choose another.")
    cls = module.title().replace("_", "") + kind.title()
    values = {"name": name, "module": module, "kind": kind, "cls": cls, "suffix": name.lower()}
    values["usage"] = Template(USAGE.get(kind, "A pipeline names it as `$kind: $name`.")).substitute(values)
    templates = {template.stem.replace("MODULE", module): template for template in TEMPLATE.glob("*.txt")}
    own = {f"{module}.py": TEMPLATE / f"kinds/{kind}.txt", f"test_{module}.py": TEMPLATE / f"kinds/{kind}_test.txt"}
    for file, template in (templates | {file: path for file, path in own.items() if path.exists()}).items():
        write_text(folder / file, Template(template.read_text(encoding="utf-8")).substitute(values))
