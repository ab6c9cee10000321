"""A pipeline as layers: the presets and files that it extends, itself, and the user's overrides."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.config.normalising import decoder_settings, normalised
from cuefuse.plugin.problems import Problem
from cuefuse.plugin.registry import Registry

MAX_LAYERS = 10
ONE_OF = ("fusion", "classifier", "binarizer", "combiner", "decoder", "distance")
"""Settings that hold one choice: another choice replaces it, while the same one is merged."""
MAX_LISTED = 50


@dataclass(frozen=True)
class Layer:
    """`folder` is set for a file, which may be a stranger's and may name nothing outside that folder."""

    document: YamlDocument
    preset: str | None = None
    folder: Path | None = None

    @classmethod
    def of(cls, data: Mapping[str, Any], name: str, *, folder: Path | None = None) -> "Layer":
        return cls(YamlDocument(name, dict(data), None), folder=folder)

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


def of_extractors(overrides: Mapping[str, Any] | None) -> dict[str, Any]:
    """The overrides that say how a recording is read."""
    return {path: value for path, value in (overrides or {}).items() if path.startswith("extractors")}


def load_layers(source: str | os.PathLike[str], registry: Registry) -> list[Layer]:
    """A preset or a file, after all that it extends."""
    layers: list[Layer] = []
    name: Any = source
    while name is not None:
        child = layers[0] if layers else None
        where = f"{child.document.place(['extends'])}: extends: " if child else ""
        if len(layers) == MAX_LAYERS or not isinstance(name, str | os.PathLike) or "\0" in str(name):
            raise CuefuseError(f"{where}name one preset or file, in a chain of at most {MAX_LAYERS}.")
        if isinstance(name, str) and name in registry.presets:
            layer = Layer(YamlDocument.read(registry.presets[name]), preset=name)
        else:
            path = Path(child.document.name).parent / name if child else Path(name)
            folder = child.folder if child else Path(os.path.realpath(path.parent))
            if child and not (folder and Path(os.path.realpath(path)).is_relative_to(folder)):
                raise CuefuseError(f"{where}{name} lies outside this file's folder. Copy it beside the pipeline.")
            if not os.path.isfile(path):  # noqa: PTH113 - Path raises for a name that is too long
                raise CuefuseError(f"{where}{name}: no such file or preset. {suggestion(str(name), registry.presets)}")
            layer = Layer(YamlDocument.read(path), folder=folder)
        if not isinstance(layer.document.data, dict):
            raise CuefuseError(f"{layer.document.name}: a pipeline is a mapping of settings, such as `extends: news`.")
        layers.insert(0, layer)
        name = layer.document.data.get("extends")
    return layers


def merged(layers: list[Layer], registry: Registry, *, fast: bool = False) -> dict[str, Any]:
    """Mappings are merged key by key, lists are replaced, and false drops a learner or a branch.

    With `fast`, each layer's `fast` section is one more layer of extractors on top of it, so later layers still win.
    """
    data: dict[str, Any] = {}
    extractors: Any = {}
    for layer in layers:
        if layer.preset:
            data.pop("choose", None)  # a preset that another extends must not hand over to it
        if not isinstance(layer.document.data.get("fusion", {}), Mapping):
            data.pop("fusion", None)  # an object stands for a whole fusion
        own = normalised(layer.document.data, registry)
        if "tolerance" in own and "tolerance" in (earlier := decoder_settings(data)):
            data["decoder"] = dict.fromkeys(data["decoder"], earlier | {"tolerance": own["tolerance"]})
        data = merge(data, own)
        extractors = merge(merge(extractors, own.get("extractors", {})), own.get("fast", {}))
    usual = data.get("extractors", {})
    if all(isinstance(section, dict) for section in (extractors, usual, data.get("fast"))):
        # An extractor that the user turned off stays off.
        data["fast"] = {alias: usual.get(alias) is not False and extractors.get(alias) for alias in data["fast"]}
        data["extractors"] = usual | data["fast"] if fast else usual
    return data


def merge(base: Any, over: Any, key: object = None) -> Any:
    if not isinstance(over, Mapping) or not isinstance(base, Mapping):
        return over
    if key in ONE_OF and over.keys() != {"added"} and not (base.keys() & over.keys()) - {"added"}:
        return over
    joined = {**base, **{name: merge(base.get(name), value, name) for name, value in over.items()}}
    return {
        name: value
        for name, value in joined.items()
        if value is not False or key not in ("learners", "branches", "added")
    }


class PipelineError(CuefuseError):
    """A pipeline has problems. The message lists them all, each with the file and the line that it comes from."""

    @classmethod
    def listing(cls, problems: list[Problem], layers: list[Layer]) -> "PipelineError":
        placed = []
        for problem in dict.fromkeys(problems):
            # The layer that wrote most of the path is the one to mend; of equals, the last.
            document = max((layer.document for layer in reversed(layers)), key=lambda d: d.locate(problem.location)[0])
            line = document.locate(problem.location)[1]
            placed.append((document.name, line, f"{document.place(problem.location)}: {problem}"))
        lines = [text for *_, text in sorted(placed)]
        if len(lines) == 1:
            return cls(lines[0])
        return cls("\n  ".join([f"the pipeline has {len(lines)} problems:", *lines[:MAX_LISTED]]))


def with_vocabulary(overrides: Mapping[str, Any] | None, vocabulary: str | Iterable[str]) -> dict[str, Any]:
    """Adds the names that Whisper is to expect. An entry may hold several, between commas or on lines of their own."""
    text = vocabulary if isinstance(vocabulary, str) else "\n".join(vocabulary)
    names = list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,\n，、]", text)))))
    return {**(overrides or {}), **({"extractors.whisper.vocabulary": names} if names else {})}
