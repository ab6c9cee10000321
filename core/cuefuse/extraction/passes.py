"""A pass: one streamed decode, shared by every extractor that wants it."""

from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import Queue
from threading import Event
from typing import Any

from cuefuse.base import progress
from cuefuse.extraction.cache import Stored
from cuefuse.extraction.job import Job
from cuefuse.plugin.streams import Frame
from cuefuse.timeline.intervals import union

BACKLOG = 4
"""How many items the decode may run ahead of the slowest extractor, which keeps memory flat."""


class Abandoned(BaseException):
    """Unwinds an extractor whose stream ends early, so that it never mistakes part of a recording for the whole."""


def into_passes(jobs: Sequence[Job]) -> list[list[Job]]:
    passes: dict[Hashable, list[Job]] = {}
    for job in jobs:
        passes.setdefault(stream.selection() if (stream := job.stream) else job, []).append(job)
    return list(passes.values())


def run_pass(jobs: Sequence[Job], stop: Event) -> list[Stored]:
    """Each job's result. Setting `stop` abandons the pass at its next item."""
    names = ", ".join(job.extractor.name for job in jobs)
    with progress.task(names, jobs[0].tracks.duration if jobs[0].stream else None) as advance:

        def decoded() -> Iterator[tuple[Any, ...]]:
            for items in _decode(jobs):
                if stop.is_set():
                    raise Abandoned
                yield items
                advance(items[0].time if isinstance(items[0], Frame) else items[0].end)

        if len(jobs) == 1:
            return [jobs[0].run(items[0] for items in decoded())]
        return _share(decoded(), jobs)


def _decode(jobs: Sequence[Job]) -> Iterator[tuple[Any, ...]]:
    wants = [stream for job in jobs if (stream := job.stream)]
    over, at = (jobs[0].tracks.get(name or "") for name in (wants[0].over, wants[0].at))
    return jobs[0].source.media.stream(
        wants,
        over=union(over.starts, over.stops) if over else None,
        at=at.starts if at else None,
        threads=jobs[0].threads,
    )


class _Feed:
    """Hands one extractor its items, in its own thread."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.queue: Queue[Any] = Queue(BACKLOG)
        self.reading = True
        self._ended = False

    def _items(self) -> Iterator[Any]:
        while not self._ended:
            item = self.queue.get()
            self._ended = item is StopIteration or item is Abandoned
            if item is Abandoned:
                raise Abandoned
            if not self._ended:
                yield item

    def run(self) -> Stored:
        try:
            return self.job.run(self._items())
        finally:
            self.reading = False
            for _ in self._items():  # an extractor that stops early must not block the decode
                pass


def _share(decoded: Iterator[tuple[Any, ...]], jobs: Sequence[Job]) -> list[Stored]:
    feeds = [_Feed(job) for job in jobs]
    with ThreadPoolExecutor(len(feeds)) as pool:
        futures = [pool.submit(feed.run) for feed in feeds]
        ending: type[BaseException] = Abandoned
        try:
            for items in decoded:
                for feed, item in zip(feeds, items, strict=True):
                    feed.queue.put(item)
                if not any(feed.reading for feed in feeds):
                    break
            ending = StopIteration
        finally:
            for feed in feeds:
                feed.queue.put(ending)
    return [future.result() for future in futures]
