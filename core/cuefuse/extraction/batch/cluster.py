"""A batch on a Dask cluster whose workers see the same files, at the same paths."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from cuefuse.base.errors import CuefuseError, import_extra
from cuefuse.extraction.batch.outcome import Outcome, Work, attempt_in_worker, pickled_work
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry

T = TypeVar("T")

CONNECT_SECONDS = 10
IN_FLIGHT = 5000
"""How many recordings the scheduler is told of at a time."""


def on_cluster(
    scheduler: str, work: Work[T], recordings: Sequence[Recording], cache: Cache, registry: Registry
) -> Iterator[Outcome[T]]:
    """Dask gives a dead worker's recordings to the others, which go on from what it had cached."""
    distributed = import_extra("distributed", extra="cluster")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CuefuseError(f"{scheduler}: no Dask scheduler answers there. Start one with `dask scheduler`.") from error
    with client:
        # A task rather than scattered data, which would be lost with the worker that held it.
        payload = client.submit(bytes, pickled_work(work, cache, registry), pure=False)
        waiting, running, finished = (
            iter(recordings),
            dict[Any, Recording](),
            distributed.as_completed(loop=client.loop),
        )

        def submit(count: int) -> None:
            for recording in islice(waiting, count):
                running[future := client.submit(attempt_in_worker, payload, recording, pure=False)] = recording
                finished.add(future)

        submit(IN_FLIGHT)
        for future in finished:
            recording = running.pop(future)
            try:
                outcome = future.result().announced()
            except Exception as error:  # Dask's own errors: workers that it kept killing, or a lost scheduler
                outcome = Outcome.failed(recording, f"{recording.path}: failed on the cluster: {error}")
            submit(1)
            yield outcome
