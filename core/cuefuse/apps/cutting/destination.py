"""The files that a cut writes: its copies, and the subtitles and chapters that go beside each."""

import glob
import logging
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from cuefuse.apps.cutting.file_types import FILE_TYPES, file_type_of
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.source import Source
from cuefuse.io.outputs import Outputs, is_result_of
from cuefuse.io.recordings.finding import files_of_stem
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry

log = logging.getLogger(__name__)

CHAPTERS_SUFFIX, PICTURE_SUFFIX = ".segments.csv", ".jpg"
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*.]')  # dots would read as a language or as `.chapters`
_NAME_BYTES = 120


class Destination:
    """Made before any segmenting, so that a wrong place is refused at once."""

    def __init__(
        self, source: Source, path: Path, mode: str, *, also_read: Iterable[Path], overwrite: bool, registry: Registry
    ) -> None:
        recording, self.path, self._mode = source.recording, path, mode
        if not recording.media:
            raise CuefuseError(f"{recording.path}: has no sound or video beside it to cut.")
        transcripts = _transcripts(recording, registry)
        self.transcripts = transcripts if mode != "chapters" else {}
        """The files to move onto each copy's clock, by the suffix that they get."""
        self._read = [*also_read, *recording.files, *transcripts.values()]
        self.outputs = Outputs(f"cut {mode}", [recording.media], also_read=self._read, overwrite=overwrite)
        if mode == "stories":
            if path.is_file():
                raise CuefuseError(f"{path}: is a file, but the stories need a folder.")
            spare = ".mkv" if source.info.has_picture else ".mka"
            self._suffix = recording.media.suffix if recording.media.suffix.lower() in FILE_TYPES else spare
            path = path / f"story{self._suffix}"
        else:
            self.outputs.check(path, media=True)
        self.file_type = file_type_of(path)
        if mode == "chapters" and not self.file_type.holds_chapters:
            raise CuefuseError(f"{path}: this kind of file holds no chapters. Write a .mkv, .mka or .mp4 file.")
        self.has_chapters_beside = mode == "no-commercials" and not self.file_type.holds_chapters
        if mode != "stories":
            self.checked_files([path])

    def story(self, number: int, count: int, title: str) -> Path:
        return self.path / (_numbered(number, count, title) + self._suffix)

    def picture(self, number: int, count: int, title: str) -> Path:
        """Beside its story, or beside the copy that holds its chapter."""
        name = _numbered(number, count, title) + PICTURE_SUFFIX
        return self.path / name if self._mode == "stories" else self.path.with_name(f"{self.path.stem} {name}")

    def checked_files(self, copies: Collection[Path]) -> list[Path]:
        """These copies and the files beside them. It is an error if one may not be written."""
        suffixes = [*self.transcripts, *[CHAPTERS_SUFFIX] * self.has_chapters_beside]
        files = [*copies, *(copy.with_suffix(suffix) for copy in copies for suffix in suffixes)]
        for path in files:
            self.outputs.check(path, media=path in copies)
        return files

    def outdated(self, copies: Collection[Path], pictures: Collection[Path]) -> list[Path]:
        """What an earlier cut wrote that would be wrong beside these: its other stories, pictures and subtitles."""
        for path in pictures:
            self.outputs.check(path, media=True)
        kept = {path.resolve() for path in [*self.checked_files(copies), *pictures, *self._read]}
        pictured = self.path.parent.glob(f"{glob.escape(self.path.stem)} [0-9][0-9]*{PICTURE_SUFFIX}")
        found = set(filter(self.outputs.is_own, self.path.glob("[0-9][0-9]*") if self._mode == "stories" else pictured))
        for copy in filter(Path.exists, copies if self.outputs.overwrite else ()):
            for path in copy.parent.glob(f"{glob.escape(copy.stem)}.*"):
                is_beside = re.fullmatch(r"(\.[\w-]{2,8})?\.(vtt|srt|csv)", path.name.removeprefix(copy.stem))
                if is_beside and (is_result_of("cut stories", path) or is_result_of("cut no-commercials", path)):
                    found.add(path)
        return sorted(path for path in found if path.resolve() not in kept)


def _numbered(number: int, count: int, title: str) -> str:
    words = " ".join(_NOT_IN_NAMES.sub(" ", title).split()).encode()[:_NAME_BYTES].decode(errors="ignore")
    return f"{number:0{max(len(str(count)), 2)}} {words}".strip()


def _transcripts(recording: Recording, registry: Registry) -> dict[str, Path]:
    """Where there are several, each keeps its language: `show.de.srt` gets `.de.srt`."""
    if not recording.transcript:
        return {}
    others = files_of_stem(recording.path.parent, recording.stem, registry)
    paths = list(dict.fromkeys([recording.transcript, *others.transcripts]))
    found: dict[str, Path] = {}
    for path in paths:
        has_language = len(paths) > 1 and path.stem.startswith(f"{recording.stem}.")
        language = path.stem.removeprefix(recording.stem) if has_language else ""
        found.setdefault(language + (".srt" if path.suffix.lower() == ".srt" else ".vtt"), path)
    return found
