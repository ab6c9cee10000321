"""Errors that are the user's to fix. The command line prints them without a traceback."""

import importlib
import os
from collections.abc import Iterable
from difflib import get_close_matches
from types import ModuleType


class CuefuseError(ValueError):
    """Something given to cuefuse cannot be used. The message names the file and the cause."""


class PluginError(CuefuseError):
    """A plugin failed, or broke its contract."""


class TrackError(CuefuseError):
    """A track was built with the wrong shape."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest known name, or else all of them."""
    names = sorted(set(known))
    if nearest := get_close_matches(name, names, n=1) or get_close_matches(name.lower(), names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Known: {', '.join(names) or 'none'}."


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise CuefuseError(
            f"{module} cannot be imported ({error}). Install cuefuse with its {extra!r} extra: "
            f"in the checkout, run pip install '.[{extra}]'."
        ) from error


def debugging() -> bool:
    """Whether the user asked for tracebacks."""
    return os.environ.get("CUEFUSE_DEBUG", "") not in ("", "0")
