"""Plugins that are fitted on labelled recordings and live in the model: learners, decoders and titlers."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from pydantic import Field

from cuefuse.base.arrays import State
from cuefuse.plugin.base import Plugin, Settings
from cuefuse.plugin.wants import Gives, Needs
from cuefuse.timeline.scores import Example, Scores
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track
from cuefuse.timeline.trackset import Tracks


class Trainable(Plugin):
    """Reads tracks, and may learn a state from labelled recordings."""

    works_untrained: ClassVar[bool] = True
    """Whether an empty state will do, so that a pipeline with this plugin can run without training."""

    def wants(self) -> Sequence[Needs]:
        return ()

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        """What there is to learn. `start` is this plugin's state in the model that is being adapted, if any."""
        return {}

    def describe(self, state: State) -> list[str]:
        """What it learned, a line a finding, for `cuefuse explain`."""
        return []

    @property
    def learns(self) -> bool:
        return type(self).fit is not Trainable.fit


class Learner(Trainable):
    """Derives tracks from tracks with something fitted or given. Training rows get its out-of-fold output.

    Recordings that lack a track which it needs are kept from `fit` and `apply`. If they all do, it stays unfitted
    and gives nothing, unless it works untrained.
    """

    kind = "learner"
    works_untrained = False

    @abstractmethod
    def provides(self) -> Sequence[Gives]: ...

    @abstractmethod
    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        """The tracks by name. One that is left out is absent."""


class Controls(Settings):
    """What a user may ask of a segmentation without training again."""

    count: int | None = Field(None, ge=1, le=10_000, description="About how many segments.")
    shortest: float | None = Field(None, ge=0, le=86_400, description="The shortest segment, in seconds.")
    detail: float = Field(0.0, ge=-10, le=10, description="Above 0 for finer segments, below 0 for coarser.")


class Decoder(Trainable):
    """Turns scores into segments: gapless ones for a segmentation, free ones for a detection.

    It is always run, so each track that it wants may be absent, and there may be no candidates.
    """

    kind = "decoder"
    detects: ClassVar[bool] = False
    """Whether it decodes spans, each label on its own, rather than boundaries."""

    def are_exclusive(self, examples: Sequence[Example]) -> bool:
        """Whether it gives a moment one of these examples' labels at most. One fusion then tells them all apart."""
        return False

    @abstractmethod
    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments: ...


class Titler(Trainable):
    """Names segments. It is skipped where a track that it needs is absent."""

    kind = "titler"

    @abstractmethod
    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        """A title for each segment. An empty one is left to the pipeline's next titler."""

    def summaries(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        """A sentence or two on each segment, asked for only when wanted. An empty one is left to the next titler."""
        return [""] * len(segments)

    def terms(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[Sequence[str]]:
        """Each segment's key terms, the most telling first. They too are asked for only when wanted."""
        return [()] * len(segments)

    def quick(self) -> "Titler":
        """What stands in for a slow titler in the search index and for key terms. It is given this one's state."""
        return self
