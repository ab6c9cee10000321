"""The one form that a layer's settings are brought into, however they were written in a file or in Python."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

BY_NAME = ("extractors", "learners", "fast")
"""Sections written as `name: settings`, or as `any_name: {use: name, ...}` for a second use of a plugin."""


def normalised(settings: Mapping[str, Any], registry: Registry) -> dict[str, Any]:
    """Whatever has the wrong shape is passed on as it is, for the checks to report."""
    data = {key: value for key, value in settings.items() if key != "extends"}
    data |= {section: _by_name(data[section], registry) for section in BY_NAME if section in data}
    if isinstance(data.get("titlers"), str | Mapping | Plugin):
        data["titlers"] = [data["titlers"]]
    if hasattr(data.get("fusion"), "as_section"):  # EarlyFusion or LateFusion
        data["fusion"] = data["fusion"].as_section()
    if isinstance(decoder := data.get("decoder"), Plugin):
        unset = {"tolerance"} - decoder.model_fields_set
        data["decoder"] = {registry.name_of(decoder): {name: value for name, value in decoder if name not in unset}}
    if (tolerance := decoder_settings(data).get("tolerance")) is not None:
        data.setdefault("tolerance", tolerance)  # two that differ both hold, so that an older model answers as it did
    return data


def decoder_settings(data: Mapping[str, Any]) -> dict[str, Any]:
    """Empty where no decoder is given, or only its name."""
    decoder = data.get("decoder")
    settings = next(iter(decoder.values()), None) if isinstance(decoder, Mapping) else None
    return settings if isinstance(settings, dict) else {}


def _by_name(section: Any, registry: Registry) -> Any:
    """A section of plugins as {alias: settings}, whether it was written so, as a list, or with plugin objects."""
    if not isinstance(section, Mapping | list | tuple):
        return {} if section is None else section
    entries: dict[str, Any] = {}
    for item in [section] if isinstance(section, Mapping) else section:
        if not isinstance(item, Mapping):
            item = {registry.name_of(item): item} if isinstance(item, Plugin) else {str(item): {}}
        for name, settings in item.items():
            alias = f"{name}_{len(entries)}" if str(name) in entries else str(name)
            if isinstance(settings, Plugin):
                name, settings = registry.name_of(settings), dict(settings)
            elif settings is None or settings is True:
                settings = {}
            is_renamed = alias != str(name) and isinstance(settings, Mapping)
            entries[alias] = {"use": name, **settings} if is_renamed else settings
    return entries


def _values_in(value: Any) -> Iterator[Any]:
    """Some settings, and all that they hold, however deep."""
    value = getattr(value, "plugin", value)  # the estimator that `create` returns stands for its plugin
    yield value
    if hasattr(value, "as_section"):
        value = value.as_section()
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _values_in(item)


def plugins_in(settings: Any) -> list[Plugin]:
    return [value for value in _values_in(settings) if isinstance(value, Plugin)]


def estimators_in(settings: Any) -> list[Any]:
    """The scikit-learn objects that stand in for plugins, and keep a pipeline from being saved."""
    return [value for value in _values_in(settings) if hasattr(value, "get_params")]


def strings_in(settings: Any) -> set[str]:
    return {os.fspath(value) for value in _values_in(settings) if isinstance(value, str | os.PathLike)}
