"""One call for each way of finding segments. Each takes the options of an `Archive`, and any filters."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cuefuse.apps.retrieval.archive import DAYS, Archive, Hit
from cuefuse.apps.retrieval.filters import Filters
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.examples import Data

log = logging.getLogger(__name__)


@contextmanager
def _opened(data: Data, options: dict[str, Any]) -> Iterator[tuple[Archive, dict[str, Any]]]:
    filters = {name: options.pop(name) for name in Filters.__annotations__ if name in options}
    archive = Archive(data, **options)
    yield archive, filters
    for message in archive.failures.values():
        log.warning("Left out: %s", message)


def search(words: str, data: Data, *, top: int | None = 10, exact: bool = False, **options: Any) -> list[Hit]:
    """The segments of these files and folders that really match some words, best first. There may be none."""
    with _opened(data, options) as (archive, filters):
        return archive.search(words, top=top, exact=exact, **filters)


def similar(
    example: str | os.PathLike[str] | Recording,
    data: Data,
    *,
    at: float | None = None,
    until: float | None = None,
    top: int | None = 10,
    **options: Any,
) -> list[Hit]:
    """The segments most like a picture or a clip; or like its segment `at` a time; or from `at` `until` a time."""
    with _opened(data, options) as (archive, filters):
        return archive.similar(example, at=at, until=until, top=top, **filters)


def cluster(data: Data, *, looseness: float = 0.0, days: float = DAYS, **options: Any) -> list[list[Hit]]:
    """Groups of segments that tell one story in several recordings within so many days, the largest first."""
    with _opened(data, options) as (archive, filters):
        return archive.cluster(looseness=looseness, days=days, **filters)
