"""Finds the recording that a file belongs to, or those in a folder."""

import glob
import logging
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Generic

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.io.exchange.reading import has_reader, is_transcript, refuse_documents
from cuefuse.io.recordings.index import INDEX_NAME, R, indexed
from cuefuse.io.recordings.stems import Files, by_stem, folded, one_of_each_meeting, preferred
from cuefuse.io.recordings.unused import Unused, strays, unused_by_stem
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Channel

log = logging.getLogger(__name__)

FEW_FILES = 20
"""In a larger folder, a transcript whose name has nothing in common with the media is not looked for."""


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
        self._families_in, self._stems_of = cache(self._list), cache(self._sorted)
        self._is_transcript = cache(partial(is_transcript, registry=self.registry))

    def _sorted(self, folder: Path, family: str) -> tuple[dict[str, Files], dict[str, list[Unused]]]:
        """The stems of the files whose names open with one word, and what each passes over."""
        paths = self._families_in(folder).get(family, [])
        stems = by_stem(paths, self._is_transcript)
        return stems, unused_by_stem(paths, stems, self.registry)

    def _list(self, folder: Path) -> dict[str, list[Path]]:
        """By the first word of their names, so that naming one file opens no other recording's."""
        try:
            visible = [path for path in folder.iterdir() if path.name[0] != "."]
        except OSError as error:
            raise CuefuseError(f"{folder}: cannot be listed: {error.strerror}.") from error
        # Reading a pipe would hang. A broken link stays, so that the recording that lacks it fails.
        files = [path for path in visible if os.path.isfile(path) or not os.path.exists(path)]  # noqa: PTH110, PTH113
        if self.without:
            files = [path for path in files if os.path.realpath(path) != str(self.without)]
        families = defaultdict(list)
        for path in files:
            families[_family(path.name)].append(path)
        return dict(families)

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
        for stem, files in sorted(one_of_each_meeting(self._stems_in(folder)).items()):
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

    def _stems_in(self, folder: Path) -> dict[str, Files]:
        families = (self._stems_of(folder, family)[0] for family in self._families_in(folder))
        return {stem: files for stems in families for stem, files in stems.items()}

    def _of_file(self, path: Path) -> R:
        stems = self._stems_of(path.parent, _family(path.name))[0]
        for stem in chain([path.stem], stems):
            if (files := stems.get(stem)) and path in files.media + files.transcripts:
                return self._recording(stem, files, named=path)
        if is_labels_name(path):
            raise CuefuseError(f"{path}: is a label file. Name the media or the transcript beside it.")
        files = stems.get(path.stem, Files())
        if has_reader(path, registry=self.registry):
            return self._recording(path.stem, replace(files, transcripts=[path]), named=path)
        refuse_documents(path)
        return self._recording(path.stem, replace(files, media=[path]))

    def _recording(self, id: str, files: Files, named: Path | None = None) -> R:
        if files.media and named not in files.transcripts:
            self._report_unused(files)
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

    def _report_unused(self, files: Files) -> None:
        media = files.media[0]
        unused = self._stems_of(media.parent, _family(media.name))[1].get(media.stem, [])
        if not unused and not files.transcripts and len(self._families_in(media.parent)) <= FEW_FILES:
            unused = strays(self._stems_in(media.parent))
        for path, why in unused:
            log.warning("%s is not used for %s: %s.", path, media.name, why)

    def _indexed(self, recordings: list[R], folder: Path, *, complete: bool) -> list[R]:
        try:
            if self.index and os.path.isfile(folder / INDEX_NAME):  # noqa: PTH113
                return indexed(recordings, folder.absolute(), encoding=self.encoding, complete=complete)
        except CuefuseError as error:
            if complete:
                raise
            log.warning("%s It is not used for groups.", error)  # beside a named file, it may be anybody's
        return recordings


def files_of_stem(folder: Path, stem: str, registry: Registry | None) -> Files:
    """All that there are, where a recording has only the preferred ones."""
    paths = filter(Path.is_file, folder.glob(f"{glob.escape(stem)}.*"))
    return by_stem(paths, partial(is_transcript, registry=registry))[stem]


def _family(name: str) -> str:
    return re.split(r"[ ._-]", folded(name), maxsplit=1)[0]
