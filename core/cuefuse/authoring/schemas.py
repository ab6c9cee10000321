"""What editors and people are told of settings. All of it derives from the plugins' own fields."""

import json
import logging
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from cuefuse.base.errors import PluginError
from cuefuse.config.normalising import BY_NAME
from cuefuse.config.spec import Spec
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

log = logging.getLogger(__name__)

Schema = dict[str, Any]
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


class Setting(NamedTuple):
    name: str
    takes: str
    default: str
    description: str


def settings_of(model: type[BaseModel]) -> list[Setting]:
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    own = definitions[model.__name__] if "$ref" in schema else schema
    return [
        Setting(name, _takes(field, definitions), _default(field), field.get("description", ""))
        for name, field in own.get("properties", {}).items()
    ]


def _default(field: Schema) -> str:
    if "default" not in field:
        return "required"
    default = field["default"]
    if isinstance(default, dict):
        default = {key: value for key, value in default.items() if value is not None}
    return default if isinstance(default, str) and default else json.dumps(default, ensure_ascii=False)


def _takes(field: Schema, definitions: Schema) -> str:
    if "plugin" in field:
        return str(field["plugin"])
    if "$ref" in field:
        target = definitions[field["$ref"].rpartition("/")[2]]
        return f"{{{', '.join(target['properties'])}}}" if "properties" in target else _takes(target, definitions)
    if choices := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(_takes(choice, definitions) for choice in choices if choice.get("type") != "null")
    if "enum" in field or "const" in field:
        return ", ".join(map(str, field.get("enum") or [field["const"]]))
    if field.get("type") == "array":
        return f"list of {_takes(field['items'], definitions)}" if "items" in field else "list"
    bounds = [f"{sign} {field[key]:g}" for key, sign in BOUNDS.items() if key in field]
    return " ".join([field.get("type", "any").replace("object", "mapping"), ", ".join(bounds)]).strip()


def pipeline_schema(registry: Registry) -> Schema:
    """The JSON Schema of a pipeline file. Nothing in it is required, since a file may extend another."""
    plugins: dict[str, dict[str, type[Plugin]]] = {}
    for entry in registry.entries:
        try:
            shared = len(registry.named(entry.name, kind=entry.kind)) > 1
            plugins.setdefault(entry.kind, {})[entry.full_name if shared else entry.name] = entry.load()
        except PluginError as error:
            log.warning("%s", error)
    models: list[type[BaseModel]] = [Spec, *(plugin for named in plugins.values() for plugin in named.values())]
    references, top = models_json_schema([(model, "validation") for model in models])
    settings = {
        kind: {name: {"anyOf": [references[plugin, "validation"], {"type": "null"}]} for name, plugin in named.items()}
        for kind, named in plugins.items()
    }
    definitions = top["$defs"]
    for kind, named in settings.items():
        with_settings = {"type": "object", "properties": named, "additionalProperties": False, "maxProperties": 1}
        definitions[f"any_{kind}"] = {"anyOf": [{"enum": [*named, "default"]}, with_settings]}
    root = definitions.pop(Spec.__name__)
    root["properties"]["extends"] = {"type": "string", "examples": list(registry.presets)}
    for section in BY_NAME:
        named = settings.get("learner" if section == "learners" else "extractor", {})
        switched = {name: {"anyOf": [*schema["anyOf"], {"type": "boolean"}]} for name, schema in named.items()}
        second_use = {"anyOf": [{"type": "object", "properties": {"use": {"enum": list(named)}}}, {"type": "boolean"}]}
        root["properties"][section] |= {"properties": switched, "additionalProperties": second_use}
    definitions["Window"] = {"anyOf": [definitions["Window"], {"type": "array", "items": {"type": "number"}}]}
    branches = definitions["Branches"]["properties"]["branches"]
    branches["additionalProperties"] = {"anyOf": [branches["additionalProperties"], {"const": False}]}
    schema: Schema = _for_editors(root | {"title": "cuefuse pipeline", "$defs": definitions})
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _for_editors(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_for_editors(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    rewritten = {}
    for key, value in schema.items():
        if key == "plugin" and isinstance(value, str):
            rewritten["$ref"] = f"#/$defs/any_{value}"
        elif not (key == "required" and isinstance(value, list)):
            rewritten["anyOf" if key == "oneOf" else key] = _for_editors(value)
    return rewritten
