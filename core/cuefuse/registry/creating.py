"""Any plugin by name."""

from typing import Any

from pydantic import ValidationError

from cuefuse.errors import CuefuseError
from cuefuse.registry.registry import Registry

ESTIMATOR_KINDS = ("classifier", "binarizer", "transform")


def create(name: str, /, *, kind: str | None = None, registry: Registry | None = None, **settings: Any) -> Any:
    """The plugin with these settings. A classifier, binarizer or transform comes as a scikit-learn estimator.

    `kind` is needed only where plugins of two kinds share the name.
    """
    registry = registry or Registry.installed()
    cls = registry.find(name, kind=kind).load()
    try:
        plugin = cls.model_validate(settings, context={"registry": registry})
    except ValidationError as error:
        from cuefuse.pipeline.problems import problems_in

        raise CuefuseError("\n".join(f"{name}.{problem}" for problem in problems_in(error, cls, registry))) from None
    if plugin.kind not in ESTIMATOR_KINDS:
        return plugin
    from cuefuse.fusion.estimators import as_estimator

    return as_estimator(plugin)
