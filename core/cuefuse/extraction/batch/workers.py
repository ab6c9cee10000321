"""Runs one piece of work on each recording. A recording that fails never stops the others."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cuefuse.base import progress
from cuefuse.base.cores import available_cores
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.outcome import Outcome, Work, attempt
from cuefuse.extraction.cache import Cache, NotCached
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry

log = logging.getLogger(__name__)

T = TypeVar("T")

FEW_TRANSCRIPTS = 4
"""Up to so many transcripts are done before worker processes would have started."""


class BatchError(CuefuseError):
    """Some recordings failed. `failures` has the message for each, by id."""

    def __init__(self, failures: Mapping[str, str], *, total: int) -> None:
        heading = [f"{len(failures)} of {total} recordings failed:"] if total > 1 else []
        super().__init__("\n  ".join([*heading, *failures.values()]))
        self.failures = dict(failures)


@dataclass(frozen=True, kw_only=True)
class Workers:
    """Where a batch runs: in `jobs` local processes (by default one a core), or on the Dask `scheduler`."""

    jobs: int | None = None
    scheduler: str | None = None
    isolated: bool = False
    """Never open media in this process, so that even a lone file which crashes its decoder only fails."""

    def each(self, work: Work[T], recordings: Sequence[Recording], *, registry: Registry) -> Iterator[Outcome[T]]:
        """The outcome for each recording, as they finish."""
        outcomes = self._outcomes(work, recordings, registry)
        yield from progress.counted(outcomes, "recordings", len(recordings)) if len(recordings) > 1 else outcomes

    def gather(self, work: Work[T], recordings: Sequence[Recording], *, registry: Registry) -> list[T]:
        """The results in order. Once all have been tried, raises BatchError if any failed."""
        outcomes = {outcome.recording: outcome for outcome in self.each(work, recordings, registry=registry)}
        if failures := {r.id: error for r in recordings if (error := outcomes[r].error)}:
            raise BatchError(failures, total=len(recordings))
        return [outcomes[recording].result for recording in recordings]

    def _outcomes(self, work: Work[T], recordings: Sequence[Recording], registry: Registry) -> Iterator[Outcome[T]]:
        cache, waiting = Cache(), list(recordings)
        jobs = self.jobs or available_cores()
        is_risky = self.isolated and any(recording.media for recording in recordings)
        if not is_risky and (self.scheduler or (jobs > 1 and len(recordings) > 1)):
            waiting = []
            for recording in recordings:
                try:  # what is cached is quicker to read here than to fetch from a worker
                    yield attempt(work, recording, replace(cache, only_look=True))
                except NotCached:
                    waiting.append(recording)
        is_light = not self.jobs and len(waiting) <= FEW_TRANSCRIPTS and not any(r.media for r in waiting)
        if self.scheduler and waiting:
            from cuefuse.extraction.batch.cluster import on_cluster

            yield from on_cluster(self.scheduler, work, waiting, cache, registry)
        elif is_risky or (min(jobs, len(waiting)) > 1 and not is_light):
            from cuefuse.extraction.batch.local import in_processes

            yield from in_processes(min(jobs, len(waiting)), work, waiting, cache, registry)
        else:
            yield from (attempt(work, recording, cache) for recording in waiting)
