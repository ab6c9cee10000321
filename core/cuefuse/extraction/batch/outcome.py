"""What became of one recording, in a form that can come back from another process."""

import logging
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from logging.handlers import BufferingHandler
from typing import Any, Generic, TypeAlias, TypeVar, cast

from cuefuse.base.errors import CuefuseError, debugging
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry

T = TypeVar("T")
Work: TypeAlias = Callable[[Recording, Cache], T]

LOGGERS = ("cuefuse", "cuefuse_plugins")
MAX_WARNINGS = 1000


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """`result` means nothing when there is an `error`."""

    recording: Recording
    result: T
    error: str | None = None
    warnings: tuple[str, ...] = ()

    @staticmethod
    def failed(recording: Recording, error: str) -> "Outcome[Any]":
        return Outcome(recording, None, error)

    def announced(self) -> "Outcome[T]":
        """Log here what was logged in the worker."""
        for warning in self.warnings:
            logging.getLogger(__name__).warning("%s", warning)
        return self


def attempt(work: Work[T], recording: Recording, cache: Cache) -> Outcome[T]:
    try:
        with recording.named_in_errors(), as_plugin_error("run"):
            return Outcome(recording, work(recording, cache))
    except CuefuseError as error:
        if debugging():
            raise
        return Outcome.failed(recording, str(error))


def pickled_work(work: Work[Any], cache: Cache, registry: Registry) -> bytes:
    """The registry goes first: loading it runs the user's plugin files, which the rest refers to."""
    import cloudpickle

    return cast(bytes, cloudpickle.dumps((registry, work, cache)))


@lru_cache(maxsize=1)
def _unpickled(payload: bytes) -> tuple[Registry, Work[Any], Cache]:
    return cast(tuple[Registry, Work[Any], Cache], pickle.loads(payload))


def attempt_in_worker(payload: bytes, recording: Recording) -> Outcome[Any]:
    def work(recording: Recording, local_cache: Cache) -> Any:
        _, opened, cache = _unpickled(payload)  # a worker that lacks a plugin fails here, with a message
        return opened(recording, cache)

    handler = BufferingHandler(MAX_WARNINGS)
    handler.setLevel(logging.WARNING)
    for name in LOGGERS:
        logging.getLogger(name).addHandler(handler)
    try:
        outcome = attempt(work, recording, Cache())
    finally:
        for name in LOGGERS:
            logging.getLogger(name).removeHandler(handler)
    return replace(outcome, warnings=tuple(record.getMessage() for record in handler.buffer))
