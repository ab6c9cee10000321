"""Which stretches of a recording go into a copy, and where its chapters and words end up."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.io.media.index import PictureIndex
from cuefuse.timeline.intervals import contains, covered, nearest, union
from cuefuse.timeline.segments import TOUCHING, Segment, Segments
from cuefuse.timeline.tracks import Text

_AUDIBLE = 2.0
"""A cue of which this many seconds are kept has words in the copy, however long it is."""


@dataclass(frozen=True, eq=False)
class EditList:
    """`kept` is (n, 2) seconds of the source, played one after another.

    `lead_in` is the seconds of pictures before the first of them that are stored, to decode from, but never shown.
    `lead_out` is the same after the last.
    """

    kept: Floats
    lead_in: float = 0.0
    lead_out: float = 0.0

    @property
    def duration(self) -> float:
        return float(np.diff(self.kept).sum())

    @property
    def stored_from(self) -> float:
        return float(self.kept[0, 0]) - self.lead_in

    def on_frames(self, index: PictureIndex) -> Self:
        """With each inner edge on the nearest picture, so that the frame rate runs on evenly across a join."""
        times = np.sort(index.times)
        snapped = times[nearest(times, self.kept)]
        is_inner = (self.kept > 0) & (self.kept < times[-1]) & (np.abs(snapped - self.kept) < TOUCHING)
        return replace(self, kept=np.where(is_inner, snapped, self.kept))

    def on_key_frames(self, index: PictureIndex, *, may_hide: bool) -> Self:
        """Widened to where coded pictures can be parted, so that nothing wanted is lost."""
        keys = np.sort(index.times[index.keys])
        starts = np.r_[0.0, keys][np.searchsorted(keys, self.kept[:, 0] + TOUCHING)]
        starts = np.where((self.kept[:, 0] > 0) & (self.kept[:, 0] < index.times.max()), starts, self.kept[:, 0])
        still_to_come = np.minimum.accumulate(index.times[::-1])[::-1][1:]
        partings = still_to_come[np.maximum.accumulate(index.times)[:-1] < still_to_come]
        after = np.searchsorted(partings, self.kept[:, 1] - TOUCHING / 10)
        is_inside = after < len(partings)
        ends = self.kept[:, 1].copy()
        ends[is_inside] = partings[after[is_inside]]
        lead_in = max(float(self.kept[0, 0] - starts[0]), 0.0) if may_hide else 0.0
        lead_out = max(float(ends[-1] - self.kept[-1, 1]), 0.0) if may_hide else 0.0
        starts[0] += lead_in
        ends[-1] -= lead_out
        return replace(
            self, kept=union(np.maximum(starts, 0), np.maximum(starts, ends)), lead_in=lead_in, lead_out=lead_out
        )

    def shift_at(self, time: float) -> float | None:
        """The seconds to add to a time of the source, or None if it is not kept."""
        row = int(np.searchsorted(self.kept[:, 1], time, side="right"))
        if row == len(self.kept) or time < self.kept[row, 0]:
            return None
        return float(np.diff(self.kept[:row]).sum() - self.kept[row, 0])

    def moved(self, times: Iterable[float]) -> Floats:
        """Times of the source on the copy's clock. One that is not kept goes to the join."""
        later = np.fromiter(times, float)
        return np.round(covered(self.kept, np.zeros_like(later), later), 3)

    def chapters(self, segments: Segments, *, without: Iterable[Segment] = ()) -> Segments:
        """The segments on the copy's clock. What is left of those `without` goes to their neighbours."""
        dropped = list(without)
        edges = self.moved(time for segment in dropped for time in (segment.start, segment.end)).reshape(-1, 2)
        leftovers, joins = union(*edges.T, bridge=TOUCHING), self.moved(self.kept.ravel())

        def past_leftovers(time: float) -> float:
            for start, end in leftovers:
                if start - TOUCHING <= time <= end + TOUCHING:
                    return float(np.clip(joins[np.abs(joins - (start + end) / 2).argmin()], start, end))
            return time

        chapters = []
        for segment in segments:
            start, end = map(past_leftovers, self.moved([segment.start, segment.end]).tolist())
            if segment not in dropped and end > start:
                chapters.append(replace(segment, start=start, end=end))
        return Segments(chapters)

    def keeps_cues(self, starts: Floats, ends: Floats) -> Array:
        """For each cue, whether the copy has its middle, or enough of a long one."""
        return contains(self.kept, (starts + ends) / 2) | (covered(self.kept, starts, ends) >= _AUDIBLE)

    def transcript(self, text: Text) -> Text:
        """The cues that are kept, on the copy's clock."""
        rows = text.take(self.keeps_cues(text.starts, text.ends))
        return replace(rows, starts=self.moved(rows.starts), ends=self.moved(rows.ends), examined=None)
