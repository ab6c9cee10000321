"""How a plugin quotes the recording when one of its tracks is the reason for an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from cuefuse.base.arrays import State
from cuefuse.timeline.trackset import Tracks


@dataclass(frozen=True)
class Moment:
    """Where a `track` mattered: to a "boundary" at `start`, or to another `label` from there to `end`."""

    track: str
    label: str
    start: float
    end: float
    supports: bool
    """Whether the track spoke for that answer, and not against it."""


@dataclass(frozen=True)
class Quote:
    """Words that are said between two times, which the review page marks in the transcript."""

    words: str
    start: float
    end: float


@dataclass(frozen=True)
class Remark:
    text: str
    quotes: tuple[Quote, ...] = ()


@runtime_checkable
class Remarking(Protocol):
    """Any extractor or learner may have this method. An extractor's `state` is empty."""

    def remarks(self, state: State, tracks: Tracks, moments: Sequence[Moment]) -> Sequence[Remark | None]:
        """One for each moment. None leaves the words to what its `Gives` declares."""
