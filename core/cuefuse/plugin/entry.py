"""A plugin as the registry knows it before importing it."""

import importlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cuefuse.base.errors import PluginError

if TYPE_CHECKING:
    from cuefuse.plugin.base import Plugin

BUILT_IN = "cuefuse"
KINDS = (
    *("extractor", "learner", "binarizer", "transform", "classifier", "combiner"),
    *("decoder", "distance", "titler", "reader", "writer"),
)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`target` is "module:Class". `provides` names an extractor's tracks, and `suffixes` a reader's files.

    Each is None when only importing the plugin would tell.
    """

    kind: str
    name: str
    target: str
    package: str = ""
    summary: str = ""
    extra: str | None = None
    default: bool = False
    provides: tuple[str, ...] | None = None
    suffixes: tuple[str, ...] | None = None
    plugin: "type[Plugin] | None" = field(default=None, repr=False)

    @classmethod
    def of(cls, plugin: "type[Plugin]") -> "Entry":
        if not isinstance(getattr(plugin, "name", None), str):
            raise PluginError(f'{plugin.__name__} has no name. Give the class a line such as name = "mine".')
        target = f"{plugin.__module__}:{plugin.__qualname__}"
        return cls(
            kind=plugin.kind,
            name=plugin.name,
            target=target,
            summary=plugin.summary(),
            extra=plugin.extra,
            plugin=plugin,
        )

    @property
    def full_name(self) -> str:
        return f"{self.package}:{self.name}"

    def load(self) -> "type[Plugin]":
        if self.plugin is not None:
            return self.plugin
        module, _, attribute = self.target.partition(":")
        try:
            plugin: type[Plugin] = getattr(importlib.import_module(module), attribute)
        except Exception as error:
            raise PluginError(f"the {self.kind} {self.name!r} cannot be imported from {module}: {error}") from error
        if (getattr(plugin, "kind", None), getattr(plugin, "name", None)) != (self.kind, self.name):
            raise PluginError(f"{self.target} is not the {self.kind} {self.name!r} that its catalogue says it is")
        return plugin
