"""Candidates: the times, or the spans, that are to be judged."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from cuefuse.base.arrays import Floats
from cuefuse.features.references import KnownTrack
from cuefuse.plugin.base import Settings
from cuefuse.timeline.intervals import nearest
from cuefuse.timeline.tracks import Spans
from cuefuse.timeline.trackset import Tracks

EDGE = 0.25
"""A time this close to either end of the recording cannot be a boundary."""


class Candidates(Settings):
    """Times (`starts`, `ends`, `every`) for finding boundaries, or spans (`spans`, `windows`, `whole`) for events."""

    starts: tuple[KnownTrack, ...] = Field((), max_length=50, description="Tracks whose rows' starts are candidates.")
    ends: tuple[KnownTrack, ...] = Field((), max_length=50, description="Tracks whose rows' ends are candidates.")
    every: float | None = Field(None, ge=0.1, le=86_400, description="Adds a candidate every so many seconds.")
    merge: float = Field(
        1.0, ge=0, le=600, description="A time within so many seconds of one from a track listed earlier is dropped."
    )
    spans: KnownTrack | None = Field(None, description="The track whose rows are judged.")
    windows: float | None = Field(None, ge=0.1, le=86_400, description="Judges windows of so many seconds.")
    whole: bool = Field(False, description="Judges each recording as a whole.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(map(bool, (self.starts or self.ends or self.every, self.spans, self.windows, self.whole))) != 1:
            raise ValueError("give either times (starts, ends, every) or one of spans, windows and whole")
        return self

    @property
    def are_spans(self) -> bool:
        return bool(self.spans or self.windows or self.whole)

    def tracks(self) -> list[str]:
        return [*self.starts, *self.ends, *([self.spans] if self.spans else [])]

    def find(self, tracks: Tracks) -> Spans:
        """The candidates in order. A time is a span of no length."""
        if self.whole:
            return Spans(np.zeros(1), np.array([tracks.duration]))
        if self.windows:
            starts = np.arange(0, max(tracks.duration - self.windows / 4, EDGE), self.windows)
            return Spans(starts, np.append(starts[1:], tracks.duration))
        if self.spans:
            track = tracks.get(self.spans) or Spans(np.empty(0), np.empty(0))
            inside = track.between(0, tracks.duration)
            return Spans(inside.starts, np.minimum(inside.stops, tracks.duration))
        times = self._times(tracks)
        return Spans(times, times)

    def _times(self, tracks: Tracks) -> Floats:
        offers = [tracks[name].starts for name in self.starts if name in tracks]
        offers += [tracks[name].stops for name in self.ends if name in tracks]
        offers += [np.arange(0, tracks.duration, self.every)] if self.every else []
        kept: Floats = np.empty(0)
        for times in offers:
            times = times[(times > EDGE) & (times < tracks.duration - EDGE)]
            if len(kept):
                times = times[np.abs(kept[nearest(kept, times)] - times) > self.merge]
            kept = np.union1d(kept, times)
        return kept
