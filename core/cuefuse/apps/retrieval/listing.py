"""Finds the recordings in files and folders, without opening any while their folders stay as they were."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cuefuse.apps.retrieval.index import Index
from cuefuse.base.digests import key_of
from cuefuse.base.version import __version__
from cuefuse.extraction.keys import SETTLED_SECONDS
from cuefuse.io.media.suffixes import MEDIA_SUFFIXES
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry


def listed(index: Index, inputs: Sequence[Any], registry: Registry, **reading: Any) -> Sequence[Recording]:
    """As `Dataset` finds them. `reading` are fields that every recording gets. The index drops those that are gone."""
    folders = [Path(given).absolute() for given in inputs if not isinstance(given, Recording) and Path(given).is_dir()]
    for folder in folders:
        index.forget_missing(folder)
    if len(folders) < len(inputs):
        return Dataset(*inputs, registry=registry, index=False, **reading)
    files = [file for folder in folders for file in sorted(_files(str(folder), ()))]
    readers = [entry.target for entry in registry.entries if entry.kind in ("reader", "writer")]
    name, stamp = key_of(list(map(str, folders))), key_of(__version__, readers, files)
    if rows := index.listing(name, stamp):
        return [Recording(id=id, media=m, transcript=t, labels=labels, **reading) for id, m, t, labels in rows]
    recordings = Dataset(*inputs, registry=registry, index=False, **reading)
    if all(abs(time.time() - changed / 1e9) > SETTLED_SECONDS for *_, changed in files):
        rows = [[r.id, *(path and str(path) for path in (r.media, r.transcript, r.labels))] for r in recordings]
        index.keep_listing(name, stamp, rows)
    return recordings


def _files(folder: str, above: tuple[str, ...]) -> Iterator[tuple[str, int, int, int]]:
    """Each with its size and times. Media is known by its name alone, so a growing capture changes nothing."""
    if (real := os.path.realpath(folder)) in above:
        return
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            stamp = 0, 0, 0
            with suppress(OSError):
                if entry.name[0] == ".":
                    continue
                if entry.is_dir():
                    yield from _files(entry.path, (*above, real))
                elif not entry.name.lower().endswith(MEDIA_SUFFIXES):
                    stamp = (status := entry.stat()).st_size, status.st_mtime_ns, status.st_ctime_ns
            yield entry.path, *stamp
