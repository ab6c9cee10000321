"""The files that share a stem, and how they are to be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from cuefuse.base.errors import CuefuseError
from cuefuse.io.language_model import LanguageModel
from cuefuse.io.recordings.name_patterns import compiled
from cuefuse.plugin.streams import Channel


@dataclass(frozen=True, kw_only=True)
class FileSet:
    """Media, a timed transcript or both, and perhaps labels.

    `labels` is a label file; without one, the media's own chapters serve. `clip_label` labels the whole recording.
    Recordings of one `group` stay on one side of every split. `encoding` is that of the text files, and `sound_track`
    and `channel` pick what is heard, which is otherwise judged from the sound.
    `llm` is a language model that may be sent its words. `name_pattern` says how its path gives its channel,
    programme and air time.
    """

    id: str
    media: Path | None = None
    transcript: Path | None = None
    labels: Path | None = None
    clip_label: str | None = None
    group: str = ""
    encoding: str | None = None
    sound_track: int | None = None
    channel: Channel | None = None
    llm: LanguageModel | None = None
    name_pattern: str | None = None

    def __post_init__(self) -> None:
        if not (self.media or self.transcript):
            raise CuefuseError(f"{self.id}: a recording needs media or a transcript.")
        if self.channel not in (None, *get_args(Channel)):
            raise CuefuseError(f"the channel is left, right or both, not {self.channel!r}.")
        if self.name_pattern:
            compiled(self.name_pattern)  # a wrong one is refused before any work
        for name in ("media", "transcript", "labels"):
            if path := getattr(self, name):
                object.__setattr__(self, name, Path(path).absolute())  # workers have other working folders
        object.__setattr__(self, "group", self.group or self.id)

    @property
    def path(self) -> Path:
        """The media, or else the transcript."""
        path = self.media or self.transcript
        assert path is not None
        return path

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.media, self.transcript, self.labels) if path]

    @property
    def stem(self) -> str:
        """What the names of its files start with."""
        last = self.id.rpartition("/")[2]
        return last if self.path.name.startswith(f"{last}.") else self.path.stem

    def beside(self, suffix: str) -> Path:
        """The path in the recording's folder with this suffix after the stem."""
        return self.path.with_name(self.stem + suffix)

    def sidecar(self, suffix: str) -> Path | None:
        if not suffix.startswith(".") or any(separator in suffix for separator in "/\\\0"):
            raise CuefuseError(f"{suffix!r} is not the suffix of a file beside the recording.")
        path = self.beside(suffix)
        return path if path.is_file() else None

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Put the recording's path before any error from the block that does not name one of its files."""
        try:
            yield
        except CuefuseError as error:
            if str(self.beside("")) in str(error) or any(str(path) in str(error) for path in self.files):
                raise
            raise type(error)(f"{self.path}: {error}") from error
