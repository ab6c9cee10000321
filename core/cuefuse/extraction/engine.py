"""From a recording to the tracks asked for: only what they need is run, and only if it is not cached."""

import sys
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field
from threading import Event

from cuefuse.base.cores import available_cores
from cuefuse.base.digests import key_of
from cuefuse.base.errors import PluginError
from cuefuse.extraction.cache import Cache, Stored
from cuefuse.extraction.job import Job
from cuefuse.extraction.keys import plugin_key
from cuefuse.extraction.passes import into_passes, run_pass
from cuefuse.extraction.providers import Providers
from cuefuse.extraction.source import Source
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.wants import Needs
from cuefuse.timeline.tracks import Track
from cuefuse.timeline.trackset import Tracks
from cuefuse.toolkit.process import free_large_blocks_at_once, return_freed_memory

MAX_PASSES = 8
LONG, VERY_LONG = 3600.0, 4 * 3600.0
"""Seconds of media. Past the first, what a pass frees is given back. Past the second, passes take turns at memory."""


@dataclass(frozen=True)
class Extraction:
    """Tracks of the modalities in `without` are absent, as if the recording lacked them."""

    providers: Providers
    cache: Cache = field(default_factory=Cache)
    without: tuple[str, ...] = ()

    def source(self, recording: Recording) -> Source:
        return Source(recording, self.cache, self.providers.registry)

    def run(self, recording: Recording, names: Iterable[str]) -> Tracks:
        """Those of the named tracks that are present. Each pass starts as soon as it has the tracks that it needs."""
        plan, wanted, stop = _Plan(self, self.source(recording)), list(names), Event()
        running: dict[Future[list[Stored]], list[Job]] = {}
        with recording.named_in_errors():
            seconds = plan.source.info.duration if recording.media else 0.0
            if seconds > LONG:
                free_large_blocks_at_once()
            pool = ThreadPoolExecutor(1 if seconds > VERY_LONG else MAX_PASSES)
            try:
                while not plan.settle(wanted):
                    for jobs in into_passes(plan.take_ready()):
                        running[pool.submit(copy_context().run, run_pass, jobs, stop)] = jobs
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        for job, stored in zip(running.pop(future), future.result(), strict=True):
                            plan.finish(job.extractor, stored)
                    if seconds > LONG:
                        return_freed_memory()
            finally:
                stop.set()
                pool.shutdown(wait=sys.exc_info()[0] is not KeyboardInterrupt, cancel_futures=True)
        return plan.tracks(wanted)


class _Plan:
    """What is known of one recording's tracks so far, and which extractors can start."""

    def __init__(self, extraction: Extraction, source: Source) -> None:
        self.extraction = extraction
        self.source = source
        self.settled: dict[str, tuple[Track, str] | None] = {}  # each track and its digest; None when absent
        self.results: dict[int, dict[str, tuple[Track, str]]] = {}  # by the extractor's id
        self.started: set[int] = set()
        self.ready: list[Job] = []

    def tracks(self, names: Iterable[str]) -> Tracks:
        present = {name: found[0] for name in names if (found := self.settled[name])}
        return Tracks(present, duration=self.source.info.duration)

    def take_ready(self) -> list[Job]:
        ready, self.ready = self.ready, []
        return ready

    def finish(self, extractor: Extractor, stored: Stored | None) -> None:
        states, digest = stored or ({}, "")
        self.results[id(extractor)] = {name: (Track.from_state(state), digest) for name, state in states.items()}

    def settle(self, names: Iterable[str], above: tuple[str, ...] = ()) -> bool:
        """Whether each track is now known to be present or absent. What can start meanwhile is put in `ready`."""
        return all([self._settle_one(name, above) for name in names])  # noqa: C419 - every track must be visited

    def _settle_one(self, name: str, above: tuple[str, ...]) -> bool:
        if name in self.settled:
            return True
        if name in above:
            raise PluginError(f"these tracks need one another in a circle: {' > '.join([*above, name])}.")
        providers = self.extraction.providers
        declared = providers.declared(name)
        for extractor in providers.of(name) if declared and declared.modality not in self.extraction.without else ():
            if id(extractor) not in self.results and id(extractor) not in self.started:
                self._prepare(extractor, (*above, name))
            if id(extractor) not in self.results:
                return False
            if found := self.results[id(extractor)].get(name):
                self.settled[name] = found
                return True
        self.settled[name] = None
        return True

    def _prepare(self, extractor: Extractor, above: tuple[str, ...]) -> None:
        """Skip the extractor, take its tracks from the cache, make it ready, or leave it waiting for other tracks."""
        wants = extractor.wants()
        needs = [want for want in wants if isinstance(want, Needs)]
        files = [(want, self.source.key_for(want)) for want in wants if not isinstance(want, Needs)]
        required = [need.track for need in needs if not need.optional]
        if any(key is None and not want.optional for want, key in files):
            return self.finish(extractor, None)
        self.settle(required, above)
        if any(name in self.settled and not self.settled[name] for name in required):
            return self.finish(extractor, None)
        names = [need.track for need in needs]
        if not self.settle(names, above):
            return None
        upstream = [(name, found[1]) for name in names if (found := self.settled[name])]
        plugin = plugin_key(extractor, self.extraction.providers.registry, self.extraction.cache)
        key = key_of(plugin, [key for _, key in files], upstream, self.source.info.duration)
        job = Job(extractor, key, self.tracks(names), self.source, self.extraction.cache, available_cores())
        if stored := job.cache.get(job.shelf, key):
            return self.finish(extractor, stored)
        self.started.add(id(extractor))
        return self.ready.append(job)
