"""The segments of some recordings, as the index has them at one moment."""

import json
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

import numpy as np

from cuefuse.apps.retrieval.filters import Filters, moment_in, passing, seconds_of
from cuefuse.apps.retrieval.index import Index
from cuefuse.apps.retrieval.indexing import Indexed
from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.base.arrays import Array, Floats
from cuefuse.io.recordings.broadcast import broadcast_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import Segment
from cuefuse.timeline.stories import Broadcast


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
        self.recordings, self.entries = indexed.recordings, indexed.entries
        self._rows, self._broadcast, self.aired = cache(self._rows_of), cache(self._broadcast_of), cache(self._aired)

    def _rows_of(self, owner: int) -> list[list[Any]]:
        return self.index.segments(self.entries[owner].id)

    def _broadcast_of(self, owner: int) -> Broadcast:
        return broadcast_of(self.recordings[owner], json.loads(self.entries[owner].tags))

    def _broadcasts(self) -> list[Broadcast]:
        return list(map(self._broadcast, range(len(self.entries))))

    def _column(self, number: int) -> list[Any]:
        return [row[number] for owner in range(len(self.entries)) for row in self._rows(owner)]

    def labels(self) -> list[str]:
        return self._column(2)

    def _aired(self) -> Floats:
        """Each segment's air time in seconds, or NaN."""
        times = [broadcast.aired for broadcast in self._broadcasts()]
        starts, has_hour = np.array(list(map(seconds_of, times))), np.array([isinstance(t, datetime) for t in times])
        return np.asarray(starts[self.ranker.owners] + has_hour[self.ranker.owners] * np.array(self._column(0)))

    def passing(self, filters: Filters) -> Array:
        return passing(filters, self.ranker.owners, self._broadcasts, self.aired, self.labels)

    def overlapping(self, owners: list[int], start: float, end: float, *, margin: float) -> Array:
        """A mask of these recordings' segments that share more than `margin` seconds with a stretch."""
        mask = np.zeros(len(self.ranker.owners), bool)
        for owner in owners:
            for number, (first, last, *_) in enumerate(self._rows(owner), self.ranker.firsts[owner]):
                mask[number] = min(last, end) - max(first, start) > margin
        return mask

    def hit(self, number: int, score: float, at: float | None = None, excerpt: str = "") -> Hit:
        owner = int(self.ranker.owners[number])
        segment, broadcast = Segment(*self._rows(owner)[number - self.ranker.firsts[owner]]), self._broadcast(owner)
        facts = broadcast.channel, broadcast.programme, moment_in(broadcast, segment.start)
        return Hit(self.recordings[owner], segment, float(score), max(at or 0.0, segment.start), excerpt, *facts)
