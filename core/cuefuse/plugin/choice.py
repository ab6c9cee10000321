"""Settings that hold a plugin: `classifier: Use[Classifier]` takes `svm`, `{svm: {C: 3}}` or the plugin itself."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import TypeAdapter, ValidationInfo
from pydantic_core import core_schema

from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

DEFAULT: Any = "default"
"""As a field's default, with `validate_default`: the built-in plugin that is marked as the default of its kind."""


def registry_in(context: Mapping[str, Any] | None) -> Registry:
    return (context or {}).get("registry") or Registry.installed()


@cache
def _under_name(plugin: type[Plugin]) -> TypeAdapter[dict[str, Plugin]]:
    """Validating {name: settings} keeps the name in the path of each error."""
    return TypeAdapter(dict[str, plugin])  # type: ignore[valid-type]


def choose(kind: type[Plugin], value: Any, info: ValidationInfo) -> Any:
    """The plugin that a setting names."""
    value = getattr(value, "plugin", value)  # the estimator that `create` returns stands for its plugin
    if isinstance(value, kind):
        return value
    if kind.kind == "classifier" and hasattr(value, "fit"):
        return value  # any scikit-learn classifier runs as it is, though it cannot be saved
    if value == DEFAULT:
        value = registry_in(info.context).defaults(kind.kind)[0].full_name
    if isinstance(value, str):
        value = {value: None}
    if not isinstance(value, Mapping) or len(value) != 1:
        raise ValueError(f"name one {kind.kind}, as `name` or as `name: {{setting: value}}`")
    ((name, settings),) = value.items()
    plugin = registry_in(info.context).find(str(name), kind=kind.kind).load()
    return _under_name(plugin).validate_python({name: {} if settings is None else settings}, context=info.context)[name]


def describe(plugin: Any, info: core_schema.SerializationInfo) -> Any:
    """A plugin as a pipeline file writes it, with every setting filled in."""
    if not isinstance(plugin, Plugin):
        return repr(plugin)
    name = registry_in(info.context).name_of(plugin)
    settings = plugin.model_dump(mode="json", by_alias=True, context=info.context)
    return {name: settings} if settings else name


class _Choice:
    def __get_pydantic_core_schema__(self, kind: type[Plugin], handler: object) -> core_schema.CoreSchema:
        return core_schema.with_info_plain_validator_function(
            lambda value, info: choose(kind, value, info),
            serialization=core_schema.plain_serializer_function_ser_schema(describe, info_arg=True),
            metadata={"kind": kind.kind},
        )

    def __get_pydantic_json_schema__(self, schema: Any, handler: object) -> dict[str, Any]:
        while "kind" not in schema.get("metadata", {}):
            schema = schema["schema"]
        return {"plugin": schema["metadata"]["kind"]}


P = TypeVar("P", bound=Plugin)
Use = Annotated[P, _Choice()]
