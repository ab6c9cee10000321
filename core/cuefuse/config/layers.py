"""A pipeline as layers: the presets and files that it extends, itself, and the user's overrides."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.config.spec import BY_NAME
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

MAX_LAYERS = 10
ONE_OF = ("fusion", "classifier", "binarizer", "combiner", "decoder", "distance")
"""Settings that hold one choice: another choice replaces it, while the same one is merged."""


@dataclass(frozen=True)
class Layer:
    """`folder` is set for a file, which may be a stranger's and may name nothing outside that folder.

    A `fast` layer stands for the pipeline's own `fast` section.
    """

    document: YamlDocument
    preset: str | None = None
    folder: Path | None = None
    fast: bool = False

    @classmethod
    def of(cls, data: Mapping[str, Any], name: str, *, folder: Path | None = None, fast: bool = False) -> "Layer":
        return cls(YamlDocument(name, dict(data), None), folder=folder, fast=fast)

    def without(self, key: str) -> "Layer":
        data = {name: value for name, value in self.document.data.items() if name != key}
        return replace(self, document=replace(self.document, data=data))

    @classmethod
    def of_overrides(cls, overrides: Mapping[str, Any]) -> "list[Layer]":
        """A layer for each dotted path, such as "extractors.whisper.model"."""
        layers = []
        for path, value in overrides.items():
            for key in reversed(path.split(".")):
                value = {key: value}
            layers.append(cls.of(value, "--set"))
        return layers


def load_layers(source: str | os.PathLike[str], registry: Registry) -> list[Layer]:
    """A preset or a file, after all that it extends."""
    layers: list[Layer] = []
    name: Any = source
    while name is not None:
        child = layers[0] if layers else None
        where = f"{child.document.place(['extends'])}: extends: " if child else ""
        if len(layers) == MAX_LAYERS or not isinstance(name, str | os.PathLike):
            raise CuefuseError(f"{where}name one preset or file, in a chain of at most {MAX_LAYERS}.")
        if isinstance(name, str) and name in registry.presets:
            layer = Layer(YamlDocument.read(registry.presets[name]), preset=name)
        else:
            path = Path(child.document.name).parent / name if child else Path(name)
            folder = child.folder if child else path.parent.resolve()
            if child and not (folder and path.resolve().is_relative_to(folder)):
                raise CuefuseError(f"{where}{name} lies outside this file's folder. Copy it beside the pipeline.")
            if not path.is_file():
                raise CuefuseError(f"{where}{name}: no such file or preset. {suggestion(str(name), registry.presets)}")
            layer = Layer(YamlDocument.read(path), folder=folder)
        if not isinstance(layer.document.data, dict):
            raise CuefuseError(f"{layer.document.name}: a pipeline is a mapping of settings, such as `extends: news`.")
        layers.insert(0, layer)
        name = layer.document.data.get("extends")
    return layers


def merged(layers: list[Layer], registry: Registry) -> dict[str, Any]:
    """Mappings are merged key by key, lists are replaced, and false drops a learner or a branch."""
    data: dict[str, Any] = {}
    for layer in layers:
        if layer.preset:
            data.pop("choose", None)  # a preset that another extends must not hand over to it
        own = {key: value for key, value in layer.document.data.items() if key != "extends"}
        own |= {key: _by_name(own[key], registry) for key in BY_NAME if key in own}
        if isinstance(data.get("fast"), dict) and isinstance(own.get("extractors"), dict):
            data["fast"] = {name: _apart_from(fast, own["extractors"].get(name)) for name, fast in data["fast"].items()}
        data = merge(data, own)
    return data


def _apart_from(fast: Any, later: Any) -> Any:
    """An extractor's setting that a later layer chose holds under --fast too."""
    if not isinstance(fast, Mapping) or not isinstance(later, Mapping):
        return fast
    return {key: value for key, value in fast.items() if key not in later}


def merge(base: Any, over: Any, key: object = None) -> Any:
    if not isinstance(over, Mapping) or not isinstance(base, Mapping):
        return over
    if key in ONE_OF and not base.keys() & over.keys():
        return over
    joined = {**base, **{name: merge(base.get(name), value, name) for name, value in over.items()}}
    return {name: value for name, value in joined.items() if value is not False or key not in ("learners", "branches")}


def _by_name(section: Any, registry: Registry) -> Any:
    """A section of plugins as {name: settings}, whether it was written so, as a list, or with plugin objects."""

    def entry(item: Any) -> Mapping[Any, Any]:
        if isinstance(item, Plugin):
            return {registry.name_of(item): item}
        return item if isinstance(item, Mapping) else {str(item): {}}

    def settings(name: str, value: Any) -> Any:
        if isinstance(value, Plugin):
            own = {field: getattr(value, field) for field in type(value).model_fields}
            return own if name == registry.name_of(value) else {"use": registry.name_of(value), **own}
        return {} if value is None or value is True else value

    if isinstance(section, list | tuple):
        pairs = [pair for item in section for pair in entry(item).items()]
        names = [name for name, _ in pairs]
        section = {name if name not in names[:i] else f"{name}_{i}": value for i, (name, value) in enumerate(pairs)}
        section = {
            alias: {"use": name, **value} if alias != name and isinstance(value, Mapping) else value
            for (alias, value), name in zip(section.items(), names, strict=True)
        }
    if not isinstance(section, Mapping):
        return {} if section is None else section
    return {name: settings(name, value) for name, value in section.items()}


def strings_in(value: Any) -> set[str]:
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return {string for item in value for string in strings_in(item)}
    return {os.fspath(value)} if isinstance(value, str | os.PathLike) else set()
