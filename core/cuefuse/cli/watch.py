"""cuefuse segment --watch"""

import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from cuefuse.apps.retrieval.index import IndexFile
from cuefuse.apps.retrieval.indexing import Indexer
from cuefuse.apps.retrieval.listing import listed
from cuefuse.apps.watching import Done, require_folders, settled, stamp_of
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.cli.options import Shared
from cuefuse.cli.results import Finding, ResultOutput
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
        require_folders(folders)
        self._shared, self._folders, self._find, self._destination = shared, folders, find, destination
        self._output = destination([])  # a wrong format is refused now, and not when the first capture ends
        if (output := self._output.output) and output.exists() and not output.is_dir():
            raise CuefuseError(f"{output}: is a file, but the results need a folder.")
        Recording(id="any", media=Path(), **shared.reading)  # and so are wrong options for reading
        options = replace(shared, jobs=None, scheduler=None, overwrite=False)
        self._done = Done(key_of(repr(options), choices, fast, output and os.path.realpath(output)))
        self._file, self._indexer = IndexFile(), Indexer(None, shared.workers, fast=fast, **shared.choice)
        self._tried: dict[str, float] = {}
        self._written: set[str] = set()
        self._indexed: object = None

    def run(self, *, settle: float) -> None:
        folders = ", ".join(map(str, self._folders))
        log.info("Watching %s. A recording is taken once it has not changed for %g s. Ctrl-C stops.", folders, settle)
        for recordings in settled(self._folders, self._recordings, settle=settle):
            stamps = {recording: stamp_of(recording) for recording in recordings}
            self._segment({r: stamp for r, stamp in stamps.items() if self._is_due(r, stamp)})
            try:
                self._index([r for r, stamp in stamps.items() if stamp in self._done and stamp == stamp_of(r)])
            except (CuefuseError, OSError) as error:
                log.warning("The index is not up to date: %s", error)

    def _recordings(self) -> Sequence[Recording]:
        try:
            folders = [folder for folder in self._folders if folder.is_dir()]
            found = self._file.use(lambda index: listed(index, folders, self._shared.registry, may_be_empty=True))
        except (CuefuseError, OSError) as error:
            log.warning("%s", error)
            return []
        return [replace(recording, **self._shared.reading) for recording in found]

    def _is_due(self, recording: Recording, stamp: str) -> bool:
        if stamp in self._written or time.monotonic() < self._tried.get(stamp, -RETRY_SECONDS) + RETRY_SECONDS:
            return False
        if stamp in self._done and (not (path := self._output.path(recording)) or path.exists()):
            self._written.add(stamp)
        return stamp not in self._written

    def _segment(self, stamps: dict[Recording, str]) -> None:
        for outcome in self._destination(list(stamps)).each(self._find) if stamps else ():
            recording, stamp = outcome.recording, stamps[outcome.recording]
            if outcome.error:
                self._tried[stamp] = time.monotonic()
                log.warning("error: %s", outcome.error)
            else:
                self._done.add(stamp)
                self._written.add(stamp)
                log.info("%s: done at %s.", recording.id, time.strftime("%Y-%m-%d %H:%M:%S"))
            sys.stdout.flush()

    def _index(self, recordings: Sequence[Recording]) -> None:
        """As `search` would read them, which takes neither a language model nor a channel."""
        state = [(stamp_of(r), r.labels and file_stamp(r.labels)) for r in recordings]
        if state != self._indexed:
            plain = [replace(recording, llm=None, channel=None) for recording in recordings]
            for folder in self._folders:
                self._file.use(lambda index: index.forget_missing(folder.absolute()))  # noqa: B023
            for message in self._file.use(lambda index: self._indexer.update(index, plain, "search")).failures.values():
                log.warning("Not indexed: %s", message)
            self._indexed = state
