"""Write registry.yaml from the built-in plugin classes, so that listing plugins never has to import them."""

import importlib
import pkgutil
from pathlib import Path

import yaml

import cuefuse_plugins
from cuefuse import Extractor, Plugin, Reader, write_text
from cuefuse.plugin.entry import KINDS, Entry

CATALOGUE = Path(__file__).parents[1] / "registry.yaml"
HEADER = "# The built-in plugins. Written by scripts/write_catalogue.py.\n"


def row(plugin: type[Plugin]) -> dict[str, object]:
    entry = Entry.of(plugin)
    fields: dict[str, object] = {"kind": entry.kind, "name": entry.name, "import": entry.target}
    if entry.extra:
        fields["extra"] = entry.extra
    if plugin.default:
        fields["default"] = True
    if issubclass(plugin, Extractor):
        has_defaults = not any(field.is_required() for field in plugin.model_fields.values())
        fields["provides"] = [gives.track for gives in plugin().provides()] if has_defaults else []
    if issubclass(plugin, Reader):
        fields["suffixes"] = " ".join(plugin.suffixes)
    return fields | {"summary": entry.summary}


def catalogue() -> str:
    rows = []
    for found in pkgutil.walk_packages(cuefuse_plugins.__path__, "cuefuse_plugins."):
        classes = [cls for cls in vars(importlib.import_module(found.name)).values() if isinstance(cls, type)]
        own = [cls for cls in classes if issubclass(cls, Plugin) and cls.__module__ == found.name]
        rows += [row(plugin) for plugin in own if "name" in vars(plugin)]
    rows.sort(key=lambda fields: (KINDS.index(fields["kind"]), fields["name"]))
    return HEADER + yaml.safe_dump(
        {"presets": "cuefuse_plugins.presets", "plugins": rows}, sort_keys=False, width=200, allow_unicode=True
    )


if __name__ == "__main__":
    write_text(CATALOGUE, catalogue())
