"""A batch on this machine's cores."""

import os
import signal
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Thread
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from cuefuse.base.cores import available_cores
from cuefuse.extraction.batch.outcome import Outcome, Work, attempt_in_worker, pickled_work
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.toolkit.process import ENVIRONMENT, own_process

T = TypeVar("T")


def _start_worker(parent: int) -> None:
    """The parent deals with Ctrl-C, and a worker must not outlive it even after kill -9."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    own_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def in_processes(
    jobs: int, work: Work[T], recordings: Sequence[Recording], cache: Cache, registry: Registry
) -> Iterator[Outcome[T]]:
    """Each process is a pool of its own, so that a file which crashes one takes no other file with it."""
    threads = str(max(1, available_cores() // jobs))
    environment = ENVIRONMENT | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), threads)

    def new_process() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, env=environment, initializer=_start_worker, initargs=(os.getpid(),))

    payload, waiting = pickled_work(work, cache, registry), deque(recordings)
    idle = [new_process() for _ in range(jobs)]
    running: dict[Future[Outcome[T]], tuple[ProcessPoolExecutor, Recording]] = {}
    try:
        while waiting or running:
            while waiting and idle:
                process, recording = idle.pop(), waiting.popleft()
                running[process.submit(attempt_in_worker, payload, recording)] = process, recording
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                process, recording = running.pop(future)
                crashed = isinstance(future.exception(), BrokenProcessPool)
                idle.append(new_process() if crashed else process)
                if crashed:
                    yield Outcome.failed(recording, f"{recording.path}: its worker crashed, or ran out of memory.")
                else:
                    yield future.result().announced()
    finally:
        for process in idle:
            process.shutdown()
        for process, _ in running.values():
            process.shutdown(kill_workers=True)
