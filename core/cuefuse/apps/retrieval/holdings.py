"""The segments of some recordings, as the index has them at one moment."""

import json
import logging
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

import numpy as np

from cuefuse.apps.retrieval.filters import Filters, named, period, seconds_of
from cuefuse.apps.retrieval.index import Index
from cuefuse.apps.retrieval.indexing import Indexed
from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.base.arrays import Array, Floats
from cuefuse.io.recordings.broadcast import broadcast_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import Segment

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hit:
    """A segment that was found. `at` is the time in it that matches best, and `excerpt` what is said then.

    `aired` is when the segment went on air.
    """

    recording: Recording
    segment: Segment
    score: float
    at: float
    excerpt: str = ""
    channel: str = ""
    programme: str = ""
    aired: date | None = None


class Holdings:
    """Segments are numbered as the ranker has them. Only what is asked for is read."""

    def __init__(self, index: Index, indexed: Indexed, ranker: Ranker) -> None:
        self.index, self.ranker = index, ranker
        self.recordings, self.entries = recordings, entries = indexed.recordings, indexed.entries
        self._rows = cache(lambda owner: index.segments(entries[owner].id))
        self._broadcast = cache(lambda owner: broadcast_of(recordings[owner], json.loads(entries[owner].tags)))

    def _facts(self, name: str) -> list[Any]:
        return [getattr(self._broadcast(owner), name) for owner in range(len(self.entries))]

    def _column(self, number: int) -> list[Any]:
        return [row[number] for owner in range(len(self.entries)) for row in self._rows(owner)]

    def labels(self) -> list[str]:
        return self._column(2)

    def aired(self) -> Floats:
        """Each segment's air time in seconds, or NaN."""
        times = self._facts("aired")
        starts, has_hour = np.array(list(map(seconds_of, times))), np.array([isinstance(t, datetime) for t in times])
        return np.asarray(starts[self.ranker.owners] + has_hour[self.ranker.owners] * np.array(self._column(0)))

    def passing(self, filters: Filters) -> Array:
        """A mask of the segments."""
        mask = np.ones(len(self.ranker.owners), bool)
        if bounds := period(filters):
            mask &= ((aired := self.aired()) >= bounds[0]) & (aired < bounds[1])
            if undated := self._facts("aired").count(None):
                log.warning("%d of %d recordings have no known air time, and are left out.", undated, len(self.entries))
        for fact, wanted in ("channel", filters.get("channel")), ("programme", filters.get("programme")):
            if wanted:
                mask &= named(fact, wanted, self._facts(fact))[self.ranker.owners]
        if wanted := filters.get("label"):
            mask &= named("label", wanted, self.labels())
        return mask

    def overlapping(self, owners: list[int], start: float, end: float, *, margin: float) -> Array:
        """A mask of these recordings' segments that share more than `margin` seconds with a stretch."""
        mask = np.zeros(len(self.ranker.owners), bool)
        for owner in owners:
            for number, (first, last, *_) in enumerate(self._rows(owner), self.ranker.firsts[owner]):
                mask[number] = min(last, end) - max(first, start) > margin
        return mask

    def hit(self, number: int, score: float, at: float | None = None, excerpt: str = "") -> Hit:
        owner = int(self.ranker.owners[number])
        segment = Segment(*self._rows(owner)[number - self.ranker.firsts[owner]])
        channel, programme, aired = self._broadcast(owner)
        if isinstance(aired, datetime):
            aired += timedelta(seconds=int(segment.start))
        at = max(at or 0.0, segment.start)
        return Hit(self.recordings[owner], segment, float(score), at, excerpt, channel, programme, aired)
