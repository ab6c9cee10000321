"""One call for each way of finding segments. To ask several times, make an `Archive`, which takes the same options."""

import logging
import os
from typing import Any

from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.examples import Data

log = logging.getLogger(__name__)


def _opened(data: Data, options: dict[str, Any]) -> Archive:
    archive = Archive(data, **options)
    for message in archive.failures.values():
        log.warning("Left out: %s", message)
    return archive


def search(words: str, data: Data, *, top: int | None = 10, **options: Any) -> list[Hit]:
    """The segments of these files and folders that are most about some words, best first."""
    return _opened(data, options).search(words, top=top)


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
    return _opened(data, options).similar(example, at=at, until=until, top=top)


def cluster(data: Data, *, looseness: float = 0.0, **options: Any) -> list[list[Hit]]:
    """Groups of segments that tell one story in several recordings, the largest first."""
    return _opened(data, options).cluster(looseness=looseness)
