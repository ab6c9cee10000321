"""Any plugin by name."""

from typing import Any

from cuefuse.plugin.problems import validated
from cuefuse.plugin.registry import Registry

ESTIMATOR_KINDS = ("classifier", "binarizer", "transform")


def create(name: str, /, *, kind: str | None = None, registry: Registry | None = None, **settings: Any) -> Any:
    """The plugin with these settings. A classifier, binarizer or transform comes as a scikit-learn estimator.

    `kind` is needed only where plugins of two kinds share the name.
    """
    registry = registry or Registry.installed()
    plugin = validated(registry.find(name, kind=kind).load(), settings, registry=registry, prefix=f"{name}.")
    if plugin.kind not in ESTIMATOR_KINDS:
        return plugin
    from cuefuse.fusion.adapter import as_estimator

    return as_estimator(plugin)
