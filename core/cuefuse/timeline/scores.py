"""What fusion says of each candidate, and the labelled recordings that plugins learn from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuefuse.base.arrays import Floats
from cuefuse.timeline import display
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.trackset import Tracks

if TYPE_CHECKING:
    import pandas

BOUNDARY = "boundary"


@dataclass(frozen=True, eq=False)
class Scores:
    """Log-odds of shape (candidates, labels), NaN where there was no evidence at all.

    Where the candidates are times, `ends` equals `starts` and the one label is "boundary". Where they are spans,
    each label that was trained has a column, and each is judged on its own.
    """

    starts: Floats
    ends: Floats
    log_odds: Floats
    labels: tuple[str, ...] = (BOUNDARY,)

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each candidate: its `start`, its `end`, and the log-odds of each label."""
        odds = zip(self.labels, self.log_odds.T, strict=True)
        return display.frame([("start", self.starts), ("end", self.ends), *odds])


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled recording. Nothing may be learned from a stretch labelled `unknown`, or from its edges.

    Tracks made by learners, and the `scores` that a decoder is given, are out-of-fold.
    """

    id: str
    group: str
    tracks: Tracks
    labels: Segments
    scores: Scores | None = None
