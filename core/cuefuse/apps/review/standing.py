"""How far a recording is checked. The index and the pages all show this one count."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from cuefuse.apps.review.draft import draft_of, labels_of_draft
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.extraction.labels import labels_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import Segment, Segments

log = logging.getLogger(__name__)

SAME_PLACE = 5.0
"""Times within this many seconds are one place to a person who checks them."""


@dataclass(frozen=True)
class Standing:
    labels: Segments | None
    duration: float

    @classmethod
    def read(cls, recording: Recording, pipeline: Config) -> Self:
        """The labels as training would read them: from their file, or else from the media's own chapters."""
        source = pipeline.extraction().source(recording)
        duration = source.info.duration
        try:
            labels = labels_of(source, registry=pipeline.registry, may_overlap=False)
        except CuefuseError as error:
            if recording.labels:
                raise
            log.warning("%s Its chapters are left aside.", error)  # unlike a label file, they cannot simply be mended
            labels = None
        # A recording known by its transcript alone may be labelled past its last words.
        return cls(labels, round(max([duration, *(segment.end for segment in labels or ())]), 3))

    @cached_property
    def _rows(self) -> Segments:
        unchecked = Segments([Segment(0, self.duration)])
        return labels_of_draft(draft_of(self.labels, unchecked, self.duration), self.duration)

    @cached_property
    def share(self) -> float:
        return round(1 - sum(row.duration for row in self._rows if not row.checked) / self.duration, 9)

    @cached_property
    def places(self) -> list[float]:
        """The times that are checked one by one."""
        return [time for row in self._rows for time in (*[row.start] * row.start_checked, *row.dismissed)]

    @property
    def text(self) -> str:
        """Such as "40% and 2 places checked"."""
        percent, count = math.floor(round(self.share * 100, 6)), len(self.places)
        parts = [f"{percent}%"] * (self.share > 0) + [f"{count} place{'s' * (count > 1)}"] * (count > 0)
        return f"{' and '.join(parts) or 'not'} checked"

    def to_json(self) -> dict[str, Any]:
        return {"share": self.share, "text": self.text}

    def to_teach(self, doubts: Iterable[tuple[float, float]]) -> float:
        """How many mistakes the model expects where nobody has looked. A doubt is a time and the chance of one."""
        unchecked = [row for row in self._rows if not row.checked]
        return sum(
            chance
            for time, chance in doubts
            if any(row.start <= time <= row.end for row in unchecked)
            and all(abs(time - place) > SAME_PLACE for place in self.places)
        )
