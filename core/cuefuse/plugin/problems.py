"""What is wrong with some settings, said with the path and the value received."""

from collections.abc import Iterator
from reprlib import repr as short_repr
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.base.yaml_document import Location
from cuefuse.plugin.registry import Registry

M = TypeVar("M", bound=BaseModel)


class Problem(NamedTuple):
    location: Location
    cause: str

    def __str__(self) -> str:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.location).lstrip(".")
        return f"{path}: {self.cause}" if path else self.cause


def validated(model: type[M], settings: dict[str, Any], *, registry: Registry | None = None, prefix: str = "") -> M:
    """The settings as an object. Raises CuefuseError with a line for each problem."""
    registry = registry or Registry.installed()
    try:
        return model.model_validate(settings, context={"registry": registry})
    except ValidationError as error:
        raise CuefuseError("\n".join(f"{prefix}{problem}" for problem in problems_in(error, model, registry))) from None


def problems_in(error: ValidationError, model: type[BaseModel], registry: Registry) -> Iterator[Problem]:
    for detail in error.errors():
        location = tuple(step for step in detail["loc"] if not str(step).startswith("<"))
        if detail["type"] == "extra_forbidden":
            cause = f"unknown setting. {suggestion(str(location[-1]), _settings_at(location[:-1], model, registry))}"
        elif detail["type"] == "value_error":
            cause = detail["msg"].removeprefix("Value error, ")
        elif detail["type"] == "missing":
            cause = "must be given"
        elif detail["type"] in ("model_type", "dict_type"):
            cause = f"should be a mapping of settings, not {short_repr(detail['input'])}"
        else:
            expectation = detail["msg"].removeprefix("Input ").replace("valid tuple", "list")
            cause = f"{expectation}, not {short_repr(detail['input'])}"
        yield Problem(location, cause if cause.endswith((".", "?")) else f"{cause}.")


def _settings_at(location: Location, model: type[BaseModel], registry: Registry) -> set[str]:
    """The settings of whatever stands at this place. Steps that name neither a setting nor a plugin are passed over."""
    models = [model]
    for step in location:
        fields = [each.model_fields[str(step)].annotation for each in models if step in each.model_fields]
        kinds = {getattr(each, "kind", None) for each in models if not hasattr(each, "name")} - {None}
        plugins = [entry.load() for kind in kinds for entry in registry.named(str(step), kind=kind)]
        models = [*plugins] or [found for field in fields for found in _models_in(field)] or models
    return {name for each in models for name in each.model_fields}


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
