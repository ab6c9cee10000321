"""A pipeline's settings, written out as a file would hold them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from cuefuse.config.spec import BY_NAME, Spec
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry


def as_data(
    spec: Spec, registry: Registry, *, fast: Mapping[str, Any] | None, more: Iterable[Extractor]
) -> dict[str, Any]:
    """`fast` is that section as it was written; `more` are extractors to fill in beside the named ones."""
    unnamed = {registry.name_of(e): e for e in more if type(e).model_fields and e not in spec.extractors.values()}
    spec = spec.model_copy(update={"extractors": unnamed | spec.extractors})
    data = spec.model_dump(mode="json", context={"registry": registry})
    for section in BY_NAME:
        data[section] = {alias: _entry(alias, choice) for alias, choice in data[section].items()}
    # Only what was written under `fast` is kept, so that it still follows later changes to `extractors`.
    data["fast"] = {
        alias: settings and {key: settings[key] for key in (fast or {})[alias] or () if key in settings}
        for alias, settings in data["fast"].items()
    }
    return {key: value for key, value in data.items() if value or value == 0 or key == "titlers"}


def _entry(alias: str, choice: Any) -> Any:
    if choice is None:
        return False
    named: dict[str, Any] = choice if isinstance(choice, dict) else {choice: {}}
    ((name, settings),) = named.items()
    return settings if name == alias else {"use": name, **settings}


class _Dumper(yaml.SafeDumper):
    """Quotes "1e3" and "08", which are text to this library but numbers to the YAML 1.2 that pipelines are read as."""


_Dumper.add_implicit_resolver("!number", re.compile(r"[-+.]?[0-9][-+.0-9eE]*\Z"), None)


def as_yaml(data: Mapping[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
