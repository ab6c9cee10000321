"""cuefuse segment --watch"""

import logging
import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from sqlite3 import DatabaseError

from cuefuse.apps.retrieval.index import IndexFile
from cuefuse.apps.retrieval.indexing import Indexer
from cuefuse.apps.retrieval.listing import listed
from cuefuse.apps.watching import Done, settled, stamp_of
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.cli.options import Shared
from cuefuse.cli.results import Finding, ResultOutput
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.io.recordings.recording import Recording

log = logging.getLogger(__name__)

RETRY_SECONDS = 3600.0
"""A recording that failed is tried again when it changes, or after so long: the fault may have been a full disk."""


class Watch:
    """`destination` makes the output for some recordings. `choices` are whatever else the results depend on."""

    def __init__(
        self,
        shared: Shared,
        folders: Sequence[Path],
        find: Finding,
        destination: Callable[[Sequence[Recording]], ResultOutput],
        *,
        fast: bool,
        choices: object,
    ) -> None:
        if other := next((path for path in folders if not path.is_dir()), None):
            raise CuefuseError(f"{other}: is not a folder, so it cannot be watched.")
        self._shared, self._folders, self._find, self._destination = shared, folders, find, destination
        self._output = destination([])  # a wrong format is refused now, and not when the first capture ends
        if (output := self._output.output) and output.exists() and not output.is_dir():
            raise CuefuseError(f"{output}: is a file, but the results need a folder.")
        Recording(id="any", media=Path(), **shared.reading)  # and so are wrong options for reading
        options = replace(shared, jobs=None, scheduler=None, overwrite=False)
        self._done = Done(key_of(repr(options), choices, fast, output and os.path.realpath(output)))
        self._workers = replace(shared.workers, isolated=True)
        self._file, self._indexer = IndexFile(), Indexer(None, self._workers, fast=fast, **shared.choice)
        self._due: dict[str, float] = {}
        """When a recording with this stamp is next to be taken."""
        self._indexed: object = None

    def run(self, *, settle: float) -> None:
        folders = ", ".join(map(str, self._folders))
        log.info("Watching %s. A recording is taken once it has not changed for %g s. Ctrl-C stops.", folders, settle)
        for stamps in settled(self._folders, self._recordings, settle=settle):
            self._segment({r: stamp for r, stamp in stamps.items() if self._is_due(r, stamp)})
            try:
                self._index({r: stamp for r, stamp in stamps.items() if stamp in self._done and stamp == stamp_of(r)})
            except (CuefuseError, OSError) as error:
                log.warning("The index is not up to date: %s", error)

    def _recordings(self) -> Sequence[Recording]:
        found: list[Recording] = []
        for folder in self._folders:
            try:
                found += self._file.use(partial(listed, inputs=[folder], registry=self._shared.registry))
            except (CuefuseError, OSError) as error:
                if isinstance(error.__cause__, DatabaseError):  # otherwise the folder is empty, or away for the moment
                    log.warning("%s", error)
        return Dataset(*(replace(recording, **self._shared.reading) for recording in found))

    def _is_due(self, recording: Recording, stamp: str) -> bool:
        if stamp not in self._due:
            is_done = stamp in self._done and (not (path := self._output.path(recording)) or path.exists())
            self._due[stamp] = math.inf if is_done else -math.inf
        return time.monotonic() >= self._due[stamp]

    def _segment(self, stamps: dict[Recording, str]) -> None:
        for outcome in self._destination(list(stamps)).each(self._find, self._workers) if stamps else ():
            stamp = stamps[outcome.recording]
            self._due[stamp] = time.monotonic() + RETRY_SECONDS if outcome.error else math.inf
            if outcome.error:
                log.warning("error: %s", outcome.error)
            else:
                self._done.add(stamp)
                log.info("%s: done at %s.", outcome.recording.id, time.strftime("%Y-%m-%d %H:%M:%S"))
            sys.stdout.flush()

    def _index(self, stamps: dict[Recording, str]) -> None:
        """As `search` would read them, which takes neither a language model nor a channel."""
        state = [(stamp, r.labels and file_stamp(r.labels)) for r, stamp in stamps.items()]
        if state != self._indexed:
            plain = [replace(recording, llm=None, channel=None) for recording in stamps]
            for message in self._file.use(lambda index: self._indexer.update(index, plain, "search")).failures.values():
                log.warning("Not indexed: %s", message)
            self._indexed = state
