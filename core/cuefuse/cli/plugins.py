"""cuefuse plugins"""

import inspect
from typing import Annotated

from typer import Argument

from cuefuse.base.yaml_document import YamlDocument
from cuefuse.cli import options
from cuefuse.cli.printing import print_table
from cuefuse.plugin.entry import BUILT_IN, KINDS, Entry
from cuefuse.plugin.registry import Registry


@options.taking()
def plugins(
    shared: options.Shared,
    name: Annotated[str | None, Argument(help="A plugin, a preset, a kind of plugin, or a track.")] = None,
) -> None:
    """List plugins and presets, or show one plugin's settings."""
    known = shared.registry
    if name is None or name.removesuffix("s") in KINDS:
        for kind in [name.removesuffix("s")] if name else KINDS:
            print(f"{kind}s")
            print_table((), ((f"  {entry.name}", _summary(entry)) for entry in known.of_kind(kind)))
        if name is None:
            print("presets")
            print_table((), ((f"  {preset}", _description(known, preset)) for preset in known.presets))
        return
    entries = known.named(name) or [entry for entry in known.entries if name in (entry.provides or ())]
    for entry in entries or ([] if name in known.presets else [known.find(name)]):
        _describe(entry)
    if name in known.presets:
        card = known.presets[name].with_suffix(".md")
        print(card.read_text(encoding="utf-8") if card.exists() else _description(known, name))


def _summary(entry: Entry) -> str:
    tracks = entry.provides not in (None, (), (entry.name,)) and f"Gives {', '.join(entry.provides or ())}."
    notes = (
        tracks,
        entry.extra and f"Needs the {entry.extra} extra.",
        entry.package != BUILT_IN and f"({entry.package})",
    )
    return " ".join([entry.summary, *(note for note in notes if note)])


def _description(registry: Registry, preset: str) -> str:
    return str(YamlDocument.read(registry.presets[preset]).data.get("description", ""))


def _describe(entry: Entry) -> None:
    from cuefuse.authoring.schemas import settings_of

    plugin = entry.load()
    print(f"{entry.name} ({entry.kind}, from {entry.package})\n\n{inspect.cleandoc(plugin.__doc__ or '')}\n")
    if entry.provides:
        print(f"Gives: {', '.join(entry.provides)}\n")
    for setting in settings_of(plugin):
        print(f"  {setting.name}: {setting.default}  ({setting.takes})\n      {setting.description}")
    print()
