"""The recordings in some files and folders."""

import logging
import os
from collections import defaultdict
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

log = logging.getLogger(__name__)


def as_inputs(data: str | os.PathLike[str] | Recording | Iterable[Any]) -> list[Any]:
    """One input, or several, as a list."""
    return [data] if isinstance(data, str | os.PathLike | Recording) else list(data)


class Dataset(Sequence[Recording]):
    """Media files, transcripts, and folders of them, searched recursively.

    A recording's id is its path from the folder given, without the suffix. With `index`, a folder's `index.csv` gives
    groups and whole-clip labels. The file `without` is passed over unless it is named.
    """

    def __init__(
        self,
        *inputs: str | os.PathLike[str] | Recording,
        encoding: str | None = None,
        sound_track: int | None = None,
        registry: Registry | None = None,
        index: bool = True,
        without: Path | None = None,
    ) -> None:
        self._encoding, self._sound_track, self._index = encoding, sound_track, index
        self._registry, self._without = registry, without and without.resolve()
        self._named = {Path(given).absolute() for given in inputs if not isinstance(given, Recording)}
        self._stems_in = cache(self._list)
        found: dict[tuple[Path | None, Path | None], Recording] = {}
        for given in inputs:
            for recording in [given] if isinstance(given, Recording) else self._find(Path(given)):
                found.setdefault((recording.media, recording.transcript), recording)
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
            visible = [path for path in folder.iterdir() if path.name[0] != "."]
        except OSError as error:
            raise CuefuseError(f"{folder}: cannot be listed: {error.strerror}.") from error
        # Reading a pipe would hang. A broken link stays, so that the recording that lacks it fails.
        files = [path for path in visible if os.path.isfile(path) or not os.path.exists(path)]  # noqa: PTH110, PTH113
        if self._without:
            files = [path for path in files if os.path.realpath(path) != str(self._without)]
        return by_stem(files, partial(is_transcript, registry=self._registry))

    def _find(self, path: Path) -> list[Recording]:
        if not path.exists():
            raise CuefuseError(f"{path}: no such file or folder.")
        if not (path.is_dir() or path.is_file()):
            raise CuefuseError(f"{path}: is a pipe or a device. Name a file or a folder.")
        if path.is_file():
            return self._indexed([self._of_file(path.absolute())], path.parent, complete=False)
        if not (recordings := list(self._walk(path.absolute(), prefix="", above=()))):
            raise CuefuseError(f"{path}: holds no media files or transcripts.")
        return recordings

    def _walk(self, folder: Path, *, prefix: str, above: tuple[Path, ...]) -> Iterator[Recording]:
        if folder.resolve() in above:  # a link back to a folder that is being walked
            return
        found = []
        for stem, files in sorted(self._stems_in(folder).items()):
            if files.media or any(os.access(path, os.R_OK) for path in files.transcripts):
                found.append(self._recording(prefix + stem, files))
            elif files.transcripts:
                log.warning("%s: cannot be read, and is left out.", files.transcripts[0])
        for child in sorted(filter(os.path.isdir, folder.glob("[!.]*"))):
            if not os.access(child, os.R_OK | os.X_OK):
                log.warning("%s: cannot be listed, and is left out.", child)
                continue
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
        readable = [path for path in files.transcripts if path == named or os.access(path, os.R_OK)]
        return Recording(
            id=id,
            media=preferred(files.media, named, self._named),
            transcript=preferred(readable or files.transcripts, named, self._named),
            labels=preferred(files.labels) if self._index else next(iter(files.labels), None),
            encoding=self._encoding,
            sound_track=self._sound_track,
        )

    def _indexed(self, recordings: list[Recording], folder: Path, *, complete: bool) -> list[Recording]:
        try:
            if self._index and os.path.isfile(folder / INDEX_NAME):  # noqa: PTH113
                return indexed(recordings, folder.absolute(), encoding=self._encoding, complete=complete)
        except CuefuseError as error:
            if complete:
                raise
            log.warning("%s It is not used for groups.", error)  # beside a named file, it may be anybody's
        return recordings


def _with_distinct_ids(recordings: list[Recording]) -> list[Recording]:
    """Where two inputs give the same id, ids are taken from the folder that holds them all.

    Two files of one stem, such as `talk.wav` and `talk.mp3`, keep their whole names as ids, and stay in one group.
    """
    if len({recording.id for recording in recordings}) == len(recordings):
        return recordings
    common = os.path.commonpath([recording.path.parent for recording in recordings])
    versions = defaultdict(list)
    for recording in recordings:
        versions[recording.beside("")].append(recording)
    distinct = []
    for recording in recordings:
        stem = recording.beside("")
        files = [{getattr(r, role) for r in versions[stem]} - {None} for role in ("media", "transcript")]
        name = "+".join(file.name for file in recording.files if any(file in each and len(each) > 1 for each in files))
        id = stem.relative_to(common)
        group = id.as_posix() if recording.group == recording.id else recording.group
        distinct.append(replace(recording, id=id.with_name(name or id.name).as_posix(), group=group))
    return distinct
