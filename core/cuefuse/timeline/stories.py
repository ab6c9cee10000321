"""A segment as a catalogue's record. Each part is worked out when it is first read, and so costs nothing unread."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

PERSON, PLACE, ORGANISATION = "person", "place", "organisation"


class Broadcast(NamedTuple):
    """Where and when a recording was aired. `aired` is a datetime if the hour is known, with any zone as written."""

    channel: str = ""
    programme: str = ""
    aired: date | None = None


class Sentence(NamedTuple):
    start: float
    end: float
    speaker: str
    text: str


class KeyFrame(NamedTuple):
    time: float
    jpeg: bytes


class Describer:
    """Says what the segments of one recording hold, by their number from 0. This one has no recording to look at."""

    has_recording = False
    media: Path | None = None
    is_checked = False
    """What holds for segments that do not say whether a person has checked them."""
    failed: Sequence[str] = ()
    """The parts that were read and could not be worked out."""

    def duration(self) -> float | None:
        return None

    def broadcast(self) -> Broadcast:
        return Broadcast()

    def picture_size(self) -> tuple[int, int] | None:
        """The width and the height. None for sound alone."""
        return None

    def summary(self, number: int) -> str:
        return ""

    def transcript(self, number: int) -> Sequence[Sentence]:
        return ()

    def terms(self, number: int) -> Sequence[str]:
        return ()

    def names(self, number: int, kind: str) -> Sequence[str]:
        return ()

    def key_frame(self, number: int) -> KeyFrame | None:
        return None


@dataclass(frozen=True)
class Story:
    """A segment of any label, with what is said and seen in it. A part that the recording lacks is empty."""

    start: float
    end: float
    label: str
    title: str
    checked: bool
    """Whether a person has checked its times, label and title. The other parts are always a program's."""
    number: int = field(repr=False)
    describer: Describer = field(repr=False, compare=False)

    @property
    def summary(self) -> str:
        return self.describer.summary(self.number)

    @property
    def transcript(self) -> Sequence[Sentence]:
        return self.describer.transcript(self.number)

    @property
    def terms(self) -> Sequence[str]:
        """Its key terms, the most telling first."""
        return self.describer.terms(self.number)

    @property
    def people(self) -> Sequence[str]:
        """Those who are named, the most often named first. So too with `places` and `organisations`."""
        return self.describer.names(self.number, PERSON)

    @property
    def places(self) -> Sequence[str]:
        return self.describer.names(self.number, PLACE)

    @property
    def organisations(self) -> Sequence[str]:
        return self.describer.names(self.number, ORGANISATION)

    @property
    def key_frame(self) -> KeyFrame | None:
        return self.describer.key_frame(self.number)
