"""Extractors: one recording in, tracks out. They never see labels, so their tracks are cached."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, TypeVar

from cuefuse.plugin.base import Plugin
from cuefuse.plugin.streams import Frame, SoundBlock
from cuefuse.plugin.wants import Gives, Want
from cuefuse.timeline.tracks import Series, Text, Track
from cuefuse.timeline.trackset import Tracks

T = TypeVar("T", bound=Track)


class Inputs(Protocol):
    """What an extractor wanted, and nothing else. An optional stream that the recording lacks is empty."""

    @property
    def tracks(self) -> Tracks:
        """The tracks wanted with `Needs`, and the recording's `duration`."""

    @property
    def threads(self) -> int:
        """How many threads this extractor may keep busy. Its result must not depend on that."""

    @property
    def encoding(self) -> str | None:
        """The encoding that the user named for text files."""

    def sound(self) -> Iterator[SoundBlock]:
        """The stream wanted with `Sound`. It can be read once."""

    def frames(self) -> Iterator[Frame]:
        """The stream wanted with `Frames`. It can be read once."""

    def packets(self) -> Series: ...

    def captions(self) -> Text: ...

    def transcript(self) -> Text: ...

    def sidecar(self, suffix: str) -> Path | None:
        """The file wanted with `Sidecar`; None when it is optional and missing."""

    def ask(self, prompt: str, schema: Mapping[str, Any]) -> str:
        """The reply of the language model wanted with `Chat`, which is asked for JSON of this schema."""

    def checkpoint(self, chunk: int, compute: Callable[[], T]) -> T:
        """The result of `compute`, saved so that an interrupted run need not compute this chunk again."""


class Extractor(Plugin):
    """Derives tracks from the media, or from other extractors' tracks."""

    kind = "extractor"
    priority: ClassVar[int] = 0
    """Of several extractors that provide a track, the highest goes first. The next is tried if it gives none."""
    precious: ClassVar[bool] = False
    """Whether its tracks cost so much that the cache never drops them unasked."""
    settings_from: ClassVar[str | None] = None
    """Another extractor, whose settings in a pipeline this one takes too, unless the pipeline names it as well."""

    @abstractmethod
    def provides(self) -> Sequence[Gives]: ...

    @abstractmethod
    def wants(self) -> Sequence[Want]: ...

    @abstractmethod
    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        """The tracks by name. One that is left out is absent."""

    def measures_like(self, other: Self) -> bool:
        """Whether a model that was fitted on the tracks of `other`, which has other settings, can read this one's."""
        return True
