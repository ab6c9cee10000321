"""What sentences that open or close a segment have in common, whatever their words and language."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Example, Floats, Gives, Learner, Needs, Says, Series, State, Track, TrackName, Tracks
from cuefuse.toolkit.targets import is_checked
from cuefuse_plugins.text.cue_terms import EDGE_ROLES, edge_roles

NEIGHBOURS = 15
"""The sentences on each side whose mean stands for the topic."""


def _without_topic(vectors: Floats) -> Floats:
    """What sets each sentence apart from those around it: mostly how it is put, not what it is about."""
    rows, totals = np.arange(len(vectors)), np.pad(np.cumsum(vectors, axis=0), ((1, 0), (0, 0)))
    firsts, lasts = np.maximum(rows - NEIGHBOURS, 0), np.minimum(rows + NEIGHBOURS + 1, len(rows))
    return np.asarray(vectors - (totals[lasts] - totals[firsts]) / (lasts - firsts)[:, None], dtype=np.float32)


class CueVectors(Learner):
    """Scores each sentence by how like its vector is to those that open a segment, close one, or follow an opening.

    It is a ridge regression, so it also scores turns of phrase that `cue_terms` has never counted.
    """

    name = "cue_vectors"
    track: TrackName = Field("cue_vectors", description="The name of the track that it gives.")
    source: TrackName = Field("embeddings", description="The series of vectors to read.")
    spread: float = Field(1.25, gt=0, le=600, description="Seconds by which the labelled boundaries may be off.")
    smoothing: float = Field(30.0, gt=0, le=1e6, description="How strongly the weights are held to where they began.")

    def provides(self) -> Sequence[Gives]:
        says = Says("the sentence reads like a segment's edge", "the sentence does not read like a segment's edge")
        return [Gives(self.track, Series, "words", "the kind of sentence", (says,))]

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.source, Series)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        width = len(examples[0].tracks.required(self.source, Series).columns)
        gram, moments = self.smoothing * np.eye(width), np.zeros((width, len(EDGE_ROLES)))
        if start and len(start["weights"]) == width:
            moments += self.smoothing * start["weights"]
        for example in examples:
            series = example.tracks.required(self.source, Series)
            if (checked := is_checked(series.starts, example.labels)).any():
                rows = _without_topic(np.nan_to_num(series.values))[checked]
                roles = edge_roles(series.starts, example.labels, spread=self.spread)[checked]
                gram += rows.T @ rows
                moments += rows.T @ (roles - roles.mean(axis=0))
        return {"weights": np.linalg.solve(gram, moments).astype(np.float32)}

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        series = tracks.required(self.source, Series)
        if not len(series) or len(series.columns) != len(state["weights"]):
            return {}
        scores = _without_topic(np.nan_to_num(series.values)) @ state["weights"]
        return {self.track: Series(series.starts, scores, EDGE_ROLES, examined=series.examined)}
