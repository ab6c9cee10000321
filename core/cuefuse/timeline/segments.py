"""Labelled stretches of a recording: what a model finds, and what a label file holds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.timeline import display
from cuefuse.timeline.intervals import union
from cuefuse.timeline.stories import Broadcast, Describer, Story

if TYPE_CHECKING:
    import pandas

STORY = "story"
COMMERCIAL = "commercial"
UNKNOWN = "unknown"
"""The label of a stretch of which nothing is known. It is left out of training and scoring."""

COLOURS = {STORY: "#4c8dea", COMMERCIAL: "#f08c4a", UNKNOWN: "#9aa1af"}

TOUCHING = 0.05
"""Segments closer than this many seconds count as meeting."""


@dataclass(frozen=True)
class Segment:
    """`confidence` is the probability of the boundary that opens it (for a detection, of its label), and
    `label_confidence` is the probability of its label.

    In a label file that gives starts only, the last `end` is infinite until the recording's length is known.
    `line` is where the segment stood in that file. `checked` says whether a person has checked it, where that is known.
    Of a segment that is not checked as a whole, a person may have checked the start (`start_checked`), and found no
    boundary at the times in `dismissed`. `notes` holds the cells of a user's own columns, by heading.
    """

    start: float
    end: float
    label: str = STORY
    title: str = ""
    confidence: float | None = None
    line: int | None = field(default=None, compare=False, repr=False)
    checked: bool | None = field(default=None, repr=False)
    label_confidence: float | None = None
    start_checked: bool = field(default=False, repr=False)
    dismissed: Sequence[float] = field(default=(), compare=False, repr=False)
    notes: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def duration(self) -> float:
        return self.end - self.start


class Segments(Sequence[Segment]):
    """Segments in order of their start.

    `meta` holds JSON facts about where they came from: `recording`, `media`, `duration`, `model`, `settings`,
    `frame_rate` and `timecode`, as far as they are known. `describer` looks into their recording, for `stories`.
    """

    def __init__(
        self,
        segments: Iterable[Segment] = (),
        *,
        meta: Mapping[str, Any] | None = None,
        describer: Describer | None = None,
    ) -> None:
        self._segments = tuple(sorted(segments, key=lambda segment: (segment.start, segment.end)))
        self.meta = dict(meta or {})
        self.describer = describer or Describer()

    @property
    def stories(self) -> list[Story]:
        """Each segment as a record, with what is said and seen in it."""
        checked = [self.describer.is_checked if s.checked is None else s.checked for s in self]
        return [Story(s.start, s.end, s.label, s.title, checked[n], n, self.describer) for n, s in enumerate(self)]

    @property
    def broadcast(self) -> Broadcast:
        """The recording's channel, programme and air time."""
        return self.describer.broadcast()

    @overload
    def __getitem__(self, index: int) -> Segment: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Segment]: ...
    def __getitem__(self, index: int | slice) -> Segment | Sequence[Segment]:
        return self._segments[index]

    def __len__(self) -> int:
        return len(self._segments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Segments) and self._segments == other._segments

    def __repr__(self) -> str:
        return "Segments([" + "".join(f"\n    {segment}," for segment in self) + "\n])"

    def boundaries(self) -> Floats:
        """Every start and end inside the recording, once, in seconds."""
        starts = [segment.start for segment in self[1:]]
        ends = [a.end for a, b in pairwise(self) if b.start - a.end > TOUCHING]
        return np.sort(np.array(starts + ends, dtype=float))

    def intervals(self, label: str) -> Floats:
        """The stretches with this label, shape (n, 2), touching ones joined."""
        chosen = [segment for segment in self if segment.label == label and segment.duration > 0]
        return union([s.start for s in chosen], [s.end for s in chosen], bridge=TOUCHING)

    def cover(self, duration: float) -> bool:
        """Whether they run from 0 to `duration` with no gap and no overlap."""
        edges = [0.0, *(time for segment in self for time in (segment.start, segment.end)), duration]
        return edges[::2] == edges[1::2] and edges == sorted(edges)

    def closed_at(self, duration: float) -> "Segments":
        """The same segments, with an open end put at the end of the recording."""
        closed = (replace(s, end=max(duration, s.start)) if math.isinf(s.end) else s for s in self)
        return Segments(closed, meta=self.meta, describer=self.describer)

    def to_frame(self) -> "pandas.DataFrame":
        """A data frame with the columns start, end, label, title, confidence and label_confidence."""
        names = ("start", "end", "label", "title", "confidence", "label_confidence")
        frame = display.frame([(name, [getattr(segment, name) for segment in self]) for name in names])
        return frame.astype({name: float for name in names if name not in ("label", "title")})

    def _repr_html_(self) -> str:
        times = [time for segment in self for time in (segment.start, segment.end) if math.isfinite(time)]
        length = max([self.meta.get("duration") or 0, *times]) or 1
        bars = (
            display.bar(
                s.start / length, min(s.end / length, 1), COLOURS.get(s.label, display.COLOUR), s.title or s.label
            )
            for s in self[: display.WIDTH]
        )
        frame = self.to_frame()
        clocks = {name: [clock(t) if math.isfinite(t) else "" for t in frame[name]] for name in ("start", "end")}
        return display.figure(f"{len(self)} segments", bars, frame.assign(**clocks), shown=100)


def clock(seconds: float) -> str:
    """A time as a player shows it: 4:05, or 1:04:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
