"""The recordings in some files and folders."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, overload

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.io.exchange.reading import has_reader, is_transcript
from cuefuse.io.recordings.index import INDEX_NAME, indexed
from cuefuse.io.recordings.recording import Recording
from cuefuse.io.recordings.stems import Files, by_stem, preferred
from cuefuse.plugin.registry import Registry


def as_inputs(data: str | os.PathLike[str] | Recording | Iterable[Any]) -> list[Any]:
    """One input, or several, as a list."""
    return [data] if isinstance(data, str | os.PathLike | Recording) else list(data)


class Dataset(Sequence[Recording]):
    """Media files, transcripts, and folders of them, searched recursively.

    A recording's id is its path from the folder given, without the suffix. With `index`, a folder's `index.csv` gives
    groups and whole-clip labels.
    """

    def __init__(
        self,
        *inputs: str | os.PathLike[str] | Recording,
        encoding: str | None = None,
        sound_track: int | None = None,
        registry: Registry | None = None,
        index: bool = True,
    ) -> None:
        self._encoding, self._sound_track, self._index = encoding, sound_track, index
        self._registry = registry
        self._stems_in = cache(self._list)
        found: dict[Path, Recording] = {}
        for given in inputs:
            for recording in [given] if isinstance(given, Recording) else self._find(Path(given)):
                found.setdefault(recording.beside(""), recording)
        self._recordings = _with_distinct_ids(list(found.values()))

    @overload
    def __getitem__(self, index: int) -> Recording: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Recording]: ...
    def __getitem__(self, index: int | slice) -> Recording | Sequence[Recording]:
        return self._recordings[index]

    def __len__(self) -> int:
        return len(self._recordings)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self)} recordings>"

    def _list(self, folder: Path) -> dict[str, Files]:
        try:
            visible = [Path(entry) for entry in os.scandir(folder) if entry.name[0] != "." and not entry.is_dir()]
        except OSError as error:
            raise CuefuseError(f"{folder}: cannot be listed: {error.strerror}.") from error
        return by_stem(visible, partial(is_transcript, registry=self._registry))

    def _find(self, path: Path) -> list[Recording]:
        if not path.exists():
            raise CuefuseError(f"{path}: no such file or folder.")
        if not path.is_dir():
            return self._indexed([self._of_file(path.absolute())], path.parent, complete=False)
        if not (recordings := list(self._walk(path.absolute(), prefix="", above=()))):
            raise CuefuseError(f"{path}: holds no media files or transcripts.")
        return recordings

    def _walk(self, folder: Path, *, prefix: str, above: tuple[Path, ...]) -> Iterator[Recording]:
        if folder.resolve() in above:  # a link back to a folder that is being walked
            return
        found = [
            self._recording(prefix + stem, files) for stem, files in sorted(self._stems_in(folder).items()) if files
        ]
        for child in sorted(Path(entry) for entry in os.scandir(folder) if entry.is_dir() and entry.name[0] != "."):
            found += self._walk(child, prefix=f"{prefix}{child.name}/", above=(*above, folder.resolve()))
        yield from self._indexed(found, folder, complete=True)

    def _of_file(self, path: Path) -> Recording:
        stems = self._stems_in(path.parent)
        stem = path.name
        while "." in stem:
            stem = stem.rpartition(".")[0]
            if (files := stems.get(stem)) and path in files.media + files.transcripts:
                return self._recording(stem, files, named=path)
        if is_labels_name(path):
            raise CuefuseError(f"{path}: is a label file. Name the media or the transcript beside it.")
        files = stems.get(path.stem, Files())
        if has_reader(path, registry=self._registry):
            return self._recording(path.stem, replace(files, transcripts=[path]))
        return self._recording(path.stem, replace(files, media=[path]))

    def _recording(self, id: str, files: Files, named: Path | None = None) -> Recording:
        return Recording(
            id=id,
            media=preferred(files.media, named),
            transcript=preferred(files.transcripts, named),
            labels=preferred(files.labels) if self._index else next(iter(files.labels), None),
            encoding=self._encoding,
            sound_track=self._sound_track,
        )

    def _indexed(self, recordings: list[Recording], folder: Path, *, complete: bool) -> list[Recording]:
        if self._index and (folder / INDEX_NAME).is_file():
            return indexed(recordings, folder.absolute(), encoding=self._encoding, complete=complete)
        return recordings


def _with_distinct_ids(recordings: list[Recording]) -> list[Recording]:
    """Where two inputs give the same id, ids are taken from the folder that holds them all."""
    if max(Counter(recording.id for recording in recordings).values(), default=1) == 1:
        return recordings
    common = os.path.commonpath([recording.path.parent for recording in recordings])
    ids = [recording.beside("").relative_to(common).as_posix() for recording in recordings]
    return [replace(r, id=id, group="" if r.group == r.id else r.group) for r, id in zip(recordings, ids, strict=True)]
