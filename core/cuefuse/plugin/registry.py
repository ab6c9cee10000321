"""The plugins that a run may use."""

import logging
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from cuefuse.base.errors import CuefuseError, PluginError, suggestion
from cuefuse.plugin import sources
from cuefuse.plugin.entry import BUILT_IN, Entry

if TYPE_CHECKING:
    from cuefuse.plugin.base import Plugin

log = logging.getLogger(__name__)


class Registry:
    """Built-in and installed plugins, with any more from classes, Python files and catalogue files.

    A source that fails to load is logged and listed in `broken`; the others still work.
    """

    def __init__(
        self,
        *,
        plugins: "Iterable[type[Plugin] | str | os.PathLike[str]]" = (),
        catalogues: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.plugins = tuple(plugin if isinstance(plugin, type) else _existing(plugin) for plugin in plugins)
        self.catalogues = tuple(map(_existing, catalogues))
        self.entries: list[Entry] = []
        self.presets: dict[str, Path] = {}
        self.broken: dict[str, str] = {}
        self._register(BUILT_IN, partial(sources.from_catalogue, sources.built_in_catalogue()))
        for point in entry_points(group="cuefuse"):
            self._register(point.dist.name if point.dist else point.name, point.load)
        for path in self.catalogues:
            self._register(path.stem, partial(sources.from_catalogue, path))
        for plugin in self.plugins:
            if isinstance(plugin, Path):
                self._register(plugin.stem, partial(sources.run_file, plugin))
            else:
                self._register(plugin.__module__, partial(sources.StaticHooks, [plugin]))

    @staticmethod
    @cache
    def installed() -> "Registry":
        """The built-in and installed plugins alone."""
        return Registry()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker loads the same sources for itself.
        return partial(Registry, plugins=self.plugins, catalogues=self.catalogues), ()

    def _register(self, package: str, load: Callable[[], object]) -> None:
        # A manager for each source keeps one source's failure from hiding the others' plugins.
        manager = pluggy.PluginManager("cuefuse")
        manager.add_hookspecs(sources.Hooks)
        try:
            source = load()
            manager.register(source if isinstance(source, sources.StaticHooks) else sources.from_object(source))
            found = [item for items in manager.hook.cuefuse_plugins() for item in items]
            entries = [replace(item if isinstance(item, Entry) else Entry.of(item), package=package) for item in found]
            presets = [path for folder in manager.hook.cuefuse_presets() for path in sorted(folder.glob("*.yaml"))]
        except Exception as error:
            self.broken[package] = str(error) if isinstance(error, CuefuseError) else f"{type(error).__name__}: {error}"
            log.warning("The plugins of %s were not loaded. %s", package, self.broken[package])
        else:
            self.entries += [entry for entry in entries if entry not in self.entries]
            for path in presets:
                self.presets[f"{package}:{path.stem}" if path.stem in self.presets else path.stem] = path

    def including(self, plugins: "Iterable[type[Plugin]]") -> "Registry":
        """This registry, or one that also knows these classes."""
        new = [plugin for plugin in dict.fromkeys(plugins) if self._entry_of(plugin) is None]
        return Registry(plugins=[*self.plugins, *new], catalogues=self.catalogues) if new else self

    def beside_presets(self, name: Path) -> Path | None:
        """A data file that some package ships in its folder of presets."""
        return next(filter(Path.is_file, (preset.parent / name for preset in self.presets.values())), None)

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]

    def defaults(self, kind: str) -> list[Entry]:
        return [entry for entry in self.of_kind(kind) if entry.default and entry.package == BUILT_IN]

    def named(self, name: str, *, kind: str | None = None) -> list[Entry]:
        """Every plugin that answers to `name` or to `package:name`."""
        package, _, own = name.rpartition(":")
        return [e for e in self.entries if e.name == own and package in ("", e.package) and kind in (None, e.kind)]

    def find(self, name: str, *, kind: str | None = None) -> Entry:
        matches = self.named(name, kind=kind)
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = " or ".join(f"the {entry.kind} {entry.full_name}" for entry in matches)
            raise PluginError(f"{name!r} could be {choices}. Say which.")
        if others := self.named(name):
            raise PluginError(f"{name!r} is a plugin of the kind {others[0].kind}, not {kind}.")
        known = (entry.name for entry in self.entries if kind in (None, entry.kind))
        broken = "".join(f" The plugins of {package} did not load: {why}" for package, why in self.broken.items())
        raise PluginError(f"unknown {kind or 'plugin'} {name!r}. {suggestion(name, known)}{broken}")

    def _entry_of(self, plugin: "type[Plugin]") -> Entry | None:
        target = f"{plugin.__module__}:{plugin.__qualname__}"
        for entry in self.named(getattr(plugin, "name", ""), kind=plugin.kind):
            if entry.plugin is plugin or (entry.plugin is None and (entry.target == target or entry.load() is plugin)):
                return entry
        return None

    def name_of(self, plugin: "Plugin") -> str:
        """The name that finds this plugin again: with its package only where that is needed."""
        entry = self._entry_of(type(plugin))
        shared = len(self.named(plugin.name, kind=plugin.kind)) > 1
        return entry.full_name if entry and shared else plugin.name

    def is_built_in(self, plugin: "Plugin") -> bool:
        entry = self._entry_of(type(plugin))
        return entry is not None and entry.package == BUILT_IN


def _existing(path: str | os.PathLike[str]) -> Path:
    if not Path(path).is_file():
        raise CuefuseError(f"{path}: no such file.")
    return Path(path).resolve()
