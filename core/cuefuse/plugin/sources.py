"""The hooks that register every plugin and preset, built in or not, and the sources that answer them."""

import importlib
import inspect
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pluggy

from cuefuse.base.digests import key_of
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.plugin.entry import KINDS, Entry

if TYPE_CHECKING:
    from cuefuse.plugin.base import Plugin

hookimpl = pluggy.HookimplMarker("cuefuse")
specification = pluggy.HookspecMarker("cuefuse")


class Hooks:
    @specification
    def cuefuse_plugins(self) -> "Iterable[type[Plugin] | Entry]":
        """The plugins of a package or a file. A module without this hook registers the classes that it defines."""
        raise NotImplementedError

    @specification
    def cuefuse_presets(self) -> Path | None:
        """A folder of presets: NAME.yaml, with NAME.cuefuse beside it where it comes fitted."""


class StaticHooks:
    """Registers the plugins, and the folder of presets, that it is given."""

    def __init__(self, plugins: "Iterable[type[Plugin] | Entry]", presets: Path | None = None) -> None:
        self.plugins = list(plugins)
        self.presets = presets

    @hookimpl
    def cuefuse_presets(self) -> Path | None:
        return self.presets

    @hookimpl
    def cuefuse_plugins(self) -> "list[type[Plugin] | Entry]":
        return self.plugins


def built_in_catalogue() -> Path:
    """Inside the package when installed from a wheel; at the root of the checkout in an editable install."""
    package = Path(__file__).parents[1]
    packaged = package / "registry.yaml"
    return packaged if packaged.exists() else package.parents[1] / "registry.yaml"


def from_catalogue(path: Path) -> StaticHooks:
    """A catalogue lists plugins by `kind`, `name` and `import`: a "module:Class", or a "file.py:Class" beside it.

    Under `presets` it may name a package that holds pipelines.
    """
    document = YamlDocument.read(path)
    rows = document.data.get("plugins") if isinstance(document.data, dict) else document.data
    if not isinstance(rows, list):
        raise CuefuseError(f"{path}: a catalogue holds a list of plugins under `plugins:`.")
    entries = []
    for index, row in enumerate(rows):
        where = document.place(("plugins", index))
        if not isinstance(row, dict) or not all(isinstance(row.get(key), str) for key in ("kind", "name", "import")):
            raise CuefuseError(f"{where}: each plugin needs a kind, a name and an import.")
        if row["kind"] not in KINDS:
            raise CuefuseError(f"{where}: unknown kind {row['kind']!r}. {suggestion(row['kind'], KINDS)}")
        entries.append(_catalogued(row, path.parent))
    presets = document.data.get("presets") if isinstance(document.data, dict) else None
    return StaticHooks(entries, Path(importlib.import_module(presets).__path__[0]) if presets else None)


def _catalogued(row: dict[str, Any], folder: Path) -> Entry:
    entry = Entry(
        kind=row["kind"],
        name=row["name"],
        target=row["import"],
        summary=row.get("summary", ""),
        extra=row.get("extra"),
        default=row.get("default", False),
        provides=tuple(row["provides"]) if "provides" in row else None,
        suffixes=tuple(row["suffixes"].split()) if "suffixes" in row else None,
    )
    module, _, attribute = entry.target.rpartition(":")
    if module.endswith(".py"):
        return replace(entry, target=f"{run_file(folder / module).__name__}:{attribute}")
    return entry


def run_file(path: Path) -> ModuleType:
    """Import a file by its path. The module is named after its path and content, so an edited file is run again."""
    source = path.read_bytes()
    name = f"cuefuse_file_{key_of(str(path.resolve()), source)[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def from_object(source: object) -> object:
    """A plugin class, a module that defines some, or anything that implements the hook."""
    from cuefuse.plugin.base import Plugin

    if isinstance(source, type) and issubclass(source, Plugin):
        return StaticHooks([source])
    if isinstance(source, ModuleType) and not hasattr(source, "cuefuse_plugins"):
        classes = [value for value in vars(source).values() if isinstance(value, type) and issubclass(value, Plugin)]
        own = [cls for cls in classes if f"{cls.__module__}.".startswith(f"{source.__name__}.")]
        return StaticHooks(
            cls for cls in own if "name" in vars(cls) or not (inspect.isabstract(cls) or cls.__subclasses__())
        )
    return source
