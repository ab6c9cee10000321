"""Watches folders for recordings that have stopped growing, and remembers which of them are done."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cuefuse.base.digests import file_stamp, key_of
from cuefuse.io.ledger import state_folder
from cuefuse.io.recordings.recording import Recording

log = logging.getLogger(__name__)

RESCAN_SECONDS = 60.0
"""A network share reports no changes that other machines make, so the folders are listed this often in any case."""
LONGEST_TICK = 2.0


def settled(
    folders: Sequence[Path], find: Callable[[], Sequence[Recording]], *, settle: float
) -> Iterator[dict[Recording, str]]:
    """Again and again: the recordings that `find` lists and that have not changed for `settle` seconds, with stamps."""
    first_seen: dict[str, float] = {}
    looked_at, is_waiting = -math.inf, False
    for has_changed in _ticks(folders, min(settle / 2, LONGEST_TICK)):
        if has_changed or is_waiting or time.monotonic() - looked_at >= RESCAN_SECONDS:
            stamps = {recording: stamp_of(recording) for recording in find()}
            looked_at = time.monotonic()
            first_seen = {stamp: first_seen.get(stamp, looked_at) for stamp in stamps.values()}
            ready = {recording: s for recording, s in stamps.items() if looked_at - first_seen[s] >= settle}
            is_waiting = len(ready) < len(stamps)
            yield ready


def _ticks(folders: Sequence[Path], seconds: float) -> Iterator[bool]:
    """Whether anything has changed since the last tick. Where the system cannot say, every tick is a change."""
    import watchfiles

    tick = round(seconds * 1000)
    try:
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=tick,
            rust_timeout=tick,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            yield bool(changes)
    except (OSError, RuntimeError) as error:  # such as the system's limit on watched folders
        log.warning("The folders cannot be watched (%s), so they are listed every %g s.", error, seconds)
    while True:
        yield True
        time.sleep(seconds)


def stamp_of(recording: Recording) -> str:
    """Changes with its media or its transcript, but not with its labels, nor when only their owner or mode does."""
    stamps = []
    for path in filter(None, (recording.media, recording.transcript)):
        with suppress(OSError):  # a broken link, which fails where it is read
            stamps.append(file_stamp(path.resolve())[:3])
    return key_of(stamps)


class Done:
    """Which recordings a job has finished, as they then were. It outlives the process and the track cache."""

    def __init__(self, job: str) -> None:
        self._file = state_folder() / "watched" / job
        self._stamps: set[str] = set()
        with suppress(OSError):
            self._stamps = set(self._file.read_text("ascii", "replace").split())

    def __contains__(self, stamp: str) -> bool:
        return stamp in self._stamps

    def add(self, stamp: str) -> None:
        self._stamps.add(stamp)
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a") as lines:
                lines.write(f"\n{stamp}")  # the line end first, so that a torn line spoils no other
        except OSError as error:
            log.warning("%s: cannot be written (%s), so a restart will do it all again.", self._file, error.strerror)
