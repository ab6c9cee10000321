"""Pipeline files of format 1, which may extend a preset that has since changed its shape."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cuefuse.base.yaml_document import YamlDocument
from cuefuse.config.format1.steps import migrated
from cuefuse.config.layers import Layer, merge, merged
from cuefuse.config.normalising import strings_in
from cuefuse.plugin.registry import Registry

OLD_PRESETS = Path(__file__).with_name("presets.yaml")
FITTED = ("learners", "fusion")


def up_to_date(layers: list[Layer], registry: Registry) -> list[Layer]:
    """An old file's learners and fusion as it meant them: over the preset of its day, and then migrated.

    If it only repeats that preset, as `new-pipeline` wrote it, it goes on following the preset and its fitted model.
    """
    layers = list(map(_with_labels_apart, layers))
    presets, own = [layer for layer in layers if layer.preset], [layer for layer in layers if not layer.preset]
    written = _fitted(merged(own, registry))
    if not written:
        return layers
    name = own[-1].document.name
    old = YamlDocument.read(OLD_PRESETS).data.get(presets[-1].preset, {}) if presets else {}
    if migrated(written, {}, name=name)[0] == written and not _leans_on(old, written, merged(presets, registry)):
        return layers
    whole = _fitted(merged([Layer.of(old, name), *own], registry))
    own = [layer.without("learners").without("fusion") for layer in own]
    if _without_nulls(whole) != old:
        data = migrated(whole, {}, name=name)[0]
        presets = [layer.without("learners").without("fusion") for layer in presets]
        own.append(Layer.of(data, name, folder=own[-1].folder))
    return presets + own


def _with_labels_apart(layer: Layer) -> Layer:
    """A file that lists every setting which the `events` decoder had goes on judging each label on its own."""
    settings = _mapping(layer.document.data, "decoder", "events")
    if settings.keys() != {"threshold", "cost", "bridge"}:
        return layer
    data = layer.document.data | {"decoder": {"events": settings | {"exclusive": False}}}
    return replace(layer, document=replace(layer.document, data=data))


def _fitted(settings: dict[str, Any]) -> dict[str, Any]:
    return {section: settings[section] for section in FITTED if settings.get(section)}


def _leans_on(old: dict[str, Any], written: dict[str, Any], today: dict[str, Any]) -> bool:
    """Whether it uses a learner that the preset has lost, or rewrites columns whose weights it held in a list."""
    learners, branches = _mapping(written, "learners"), _mapping(written, "fusion", "late", "branches")
    lost = old.get("learners", {}).keys() - today.get("learners", {}).keys()
    if any("use" not in _mapping(learners, alias) for alias in lost & {*learners, *strings_in(written)}):
        return True
    for name, before in _mapping(old, "fusion", "late", "branches").items():
        weights = _mapping(merge(before, branches.get(name)), "classifier", "maxent").get("weights")
        columns = _mapping(branches, name).get("columns")
        is_aligned = isinstance(columns, list) and isinstance(weights, list) and len(columns) == len(weights)
        if is_aligned and not any("weight" in _mapping(column) for column in columns or ()):
            return True
    return False


def _mapping(value: Any, *path: str) -> dict[str, Any]:
    """The mapping at a path in settings that are not checked yet; empty if there is none."""
    for key in path:
        value = _mapping(value).get(key)
    return value if isinstance(value, dict) else {}


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
