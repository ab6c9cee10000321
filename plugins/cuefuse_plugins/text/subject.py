"""What a whole recording is about, in a few numbers, so that cues can be weighed by the kind of show."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Example, Gives, Learner, Needs, Says, Series, State, Track, TrackName, Tracks


class Subject(Learner):
    """The principal components of a recording's mean sentence vector, the same at every sentence."""

    name = "subject"
    source: TrackName = Field("embeddings", description="The series of vectors to read.")
    components: int = Field(6, ge=1, le=32, description="How many are kept.")
    recordings: int = Field(
        50, ge=1, le=10_000, description="Trained on fewer, it gives nothing: a classifier would only tell them apart."
    )

    @property
    def learns(self) -> bool:
        """It reads no labels, and each fold would give components of its own."""
        return False

    def provides(self) -> Sequence[Gives]:
        says = Says("it is that kind of recording", "it is that kind of recording")
        return [Gives(self.name, Series, "words", "the recording's subject", (says,))]

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.source, Series)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        each = [series for example in examples if len(series := example.tracks.required(self.source, Series))]
        if start or len(each) < self.recordings:  # a classifier that is adapted needs its inputs to stay the same
            return start or {}
        means = np.array([np.nan_to_num(series.values).mean(axis=0) for series in each], dtype=np.float32)
        directions = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[2]
        return {"centre": means.mean(axis=0), "projection": directions[: self.components].T}

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        series = tracks.required(self.source, Series)
        if not len(series) or len(series.columns) != len(state.get("centre", ())):
            return {}
        subject = (np.nan_to_num(series.values).mean(axis=0) - state["centre"]) @ state["projection"]
        return {self.name: Series(series.starts, np.tile(subject, (len(series), 1)), examined=series.examined)}
