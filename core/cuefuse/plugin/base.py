"""What all plugins have in common."""

import inspect
from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, validated settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Plugin(Settings):
    """A frozen class whose fields are its settings. The first line of its docstring is its summary."""

    kind: ClassVar[str]
    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the same settings come to give another result: cached tracks are keyed on it."""
    extra: ClassVar[str | None] = None
    """The extra of the package that this plugin needs installed."""
    default: ClassVar[bool] = False
    """Marks the built-in plugin of its kind that a pipeline gets when it names none."""

    @classmethod
    def summary(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]

    def download(self) -> None:
        """Fetch whatever weights this plugin would fetch on first use."""
