"""Narrows an archive to some days, channels, programmes or labels."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from fnmatch import fnmatchcase
from typing import TypedDict

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.io.recordings.air_times import air_time, on_the_clock

log = logging.getLogger(__name__)

EPOCH = datetime(1970, 1, 1)


class Filters(TypedDict, total=False):
    """A time is a year, a month, a day or a moment, and `aired_to` takes in all of it. Names may have a `*`."""

    aired_from: str | date | None
    aired_to: str | date | None
    channel: str | Iterable[str] | None
    programme: str | Iterable[str] | None
    label: str | Iterable[str] | None


def seconds_of(aired: date | None) -> float:
    """On the broadcaster's own clock. NaN if it is unknown."""
    return (on_the_clock(aired) - EPOCH).total_seconds() if aired else np.nan


def period(filters: Filters) -> tuple[float, float] | None:
    """From its first second until the one after its last."""
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise TypeError(f"there is no filter {min(unknown)!r}. {suggestion(min(unknown), Filters.__annotations__)}")
    first, last = filters.get("aired_from"), filters.get("aired_to")
    start, end = _span(first)[0] if first else -np.inf, _span(last)[1] if last else np.inf
    if start >= end:
        raise CuefuseError(f"the period from {first} to {last} ends before it starts.")
    return (start, end) if first or last else None


def _span(when: str | date) -> tuple[float, float]:
    if isinstance(when, str) and re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?", when):
        first, after = (np.datetime64(when) + np.arange(2)).astype("datetime64[s]").astype(float)
        return first, after
    aired = air_time(when.strip()) if isinstance(when, str) else when
    return seconds_of(aired), seconds_of(aired) + (1 if isinstance(aired, datetime) else 86_400)


def named(what: str, wanted: str | Iterable[str], names: Sequence[str]) -> Array:
    """A mask of the `names`. One that matches nothing is said, so that a slip is not taken for "not mentioned"."""
    known, kept = set(filter(None, names)), set[str]()
    for pattern in [wanted] if isinstance(wanted, str) else wanted:
        escaped = pattern.casefold().replace("[", "[[]")
        if not (matching := {name for name in known if fnmatchcase(name.casefold(), escaped)}):
            log.warning("Nothing here has the %s %r. %s", what, pattern, suggestion(pattern, known))
        kept |= matching
    return np.array([name in kept for name in names], bool)
