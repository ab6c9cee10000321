"""Finds the recording that a file belongs to, or those in a folder."""

import logging
import os
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Generic

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.io.exchange.reading import has_reader, is_transcript
from cuefuse.io.recordings.index import INDEX_NAME, R, indexed
from cuefuse.io.recordings.stems import Files, by_stem, preferred
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Channel

log = logging.getLogger(__name__)


@dataclass
class Finder(Generic[R]):
    """Makes recordings of the class `kind`. Of several files with one stem, those in `named` are preferred."""

    kind: type[R]
    encoding: str | None
    sound_track: int | None
    channel: Channel | None
    registry: Registry | None
    index: bool = True
    without: Path | None = None
    named: Container[Path] = ()

    def __post_init__(self) -> None:
        self._stems_in = cache(self._list)

    def _list(self, folder: Path) -> dict[str, Files]:
        try:
            visible = [path for path in folder.iterdir() if path.name[0] != "."]
        except OSError as error:
            raise CuefuseError(f"{folder}: cannot be listed: {error.strerror}.") from error
        # Reading a pipe would hang. A broken link stays, so that the recording that lacks it fails.
        files = [path for path in visible if os.path.isfile(path) or not os.path.exists(path)]  # noqa: PTH110, PTH113
        if self.without:
            files = [path for path in files if os.path.realpath(path) != str(self.without)]
        return by_stem(files, partial(is_transcript, registry=self.registry))

    def find(self, path: Path) -> list[R]:
        if not path.exists():
            raise CuefuseError(f"{path}: no such file or folder.")
        if not (path.is_dir() or path.is_file()):
            raise CuefuseError(f"{path}: is a pipe or a device. Name a file or a folder.")
        if path.is_file():
            return self._indexed([self._of_file(path.absolute())], path.parent, complete=False)
        if not (recordings := list(self._walk(path.absolute(), prefix="", above=()))):
            raise CuefuseError(f"{path}: holds no media files or transcripts.")
        return recordings

    def _walk(self, folder: Path, *, prefix: str, above: tuple[Path, ...]) -> Iterator[R]:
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

    def _of_file(self, path: Path) -> R:
        stems = self._stems_in(path.parent)
        stem = path.name
        while "." in stem:
            stem = stem.rpartition(".")[0]
            if (files := stems.get(stem)) and path in files.media + files.transcripts:
                return self._recording(stem, files, named=path)
        if is_labels_name(path):
            raise CuefuseError(f"{path}: is a label file. Name the media or the transcript beside it.")
        files = stems.get(path.stem, Files())
        if has_reader(path, registry=self.registry):
            return self._recording(path.stem, replace(files, transcripts=[path]))
        return self._recording(path.stem, replace(files, media=[path]))

    def _recording(self, id: str, files: Files, named: Path | None = None) -> R:
        readable = [path for path in files.transcripts if path == named or os.access(path, os.R_OK)]
        return self.kind(
            id=id,
            media=preferred(files.media, named, self.named),
            transcript=preferred(readable or files.transcripts, named, self.named),
            labels=preferred(files.labels) if self.index else next(iter(files.labels), None),
            encoding=self.encoding,
            sound_track=self.sound_track,
            channel=self.channel,
        )

    def _indexed(self, recordings: list[R], folder: Path, *, complete: bool) -> list[R]:
        try:
            if self.index and os.path.isfile(folder / INDEX_NAME):  # noqa: PTH113
                return indexed(recordings, folder.absolute(), encoding=self.encoding, complete=complete)
        except CuefuseError as error:
            if complete:
                raise
            log.warning("%s It is not used for groups.", error)  # beside a named file, it may be anybody's
        return recordings
