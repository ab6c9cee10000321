"""A pipeline's settings, written out as a file would hold them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from cuefuse.config.normalising import decoder_settings
from cuefuse.config.spec import Spec
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry


def as_data(spec: Spec, registry: Registry, *, more: Iterable[Extractor]) -> dict[str, Any]:
    """`more` are extractors to fill in beside the named ones."""
    context = {"registry": registry}

    def entry(alias: str, plugin: Plugin | None, only: set[str] | None = None) -> Any:
        if plugin is None:
            return False
        use = {} if alias == registry.name_of(plugin) else {"use": registry.name_of(plugin)}
        return use | plugin.model_dump(mode="json", by_alias=True, include=only, context=context)

    unnamed = {registry.name_of(e): e for e in more if type(e).model_fields and e not in spec.extractors.values()}
    extractors = unnamed | spec.extractors
    data = spec.model_dump(mode="json", context=context) | {
        "extractors": {alias: entry(alias, extractor) for alias, extractor in extractors.items()},
        "learners": {alias: entry(alias, learner) for alias, learner in spec.learners.items()},
        # Only the differences are kept, so that `fast` still follows later changes to `extractors`.
        "fast": {alias: entry(alias, e, _differences(e, extractors.get(alias))) for alias, e in spec.fast.items()},
    }
    if decoder_settings(data).get("tolerance") == spec.tolerance:
        del decoder_settings(data)["tolerance"]
    return {key: value for key, value in data.items() if value or value == 0 or key == "titlers"}


def _differences(fast: Extractor | None, usual: Extractor | None) -> set[str] | None:
    if fast is None:
        return None
    return {name for name, value in fast if value != getattr(usual, name, None)} if usual else fast.model_fields_set


class _Dumper(yaml.SafeDumper):
    """Quotes "1e3" and "08", which are text to this library but numbers to the YAML 1.2 that pipelines are read as."""


_Dumper.add_implicit_resolver("!number", re.compile(r"[-+.]?[0-9][-+.0-9eE]*\Z"), None)


def as_yaml(data: Mapping[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
