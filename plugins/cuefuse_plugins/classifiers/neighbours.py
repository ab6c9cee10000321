"""Nearest neighbours."""

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Distance, Floats, State, Use, matrices, odds


class NearestNeighbours(Classifier):
    """A vote among the nearest training rows, by any distance plugin. The model holds those rows."""

    name = "knn"
    gives_log_odds = True
    k: int = Field(default=5, ge=1, le=10_000, description="How many neighbours vote.")
    distance: Use[Distance] = Field(default="l2", validate_default=True, description="What nearest means.")
    weighted: bool = Field(default=False, description="Weigh each vote by the inverse of its distance.")

    def fit(self, X: Floats, y: Array) -> State:
        return {"rows": X.copy(), "classes": y.astype(np.int32)}

    def decide(self, state: State, X: Floats) -> Floats:
        labels, classes = np.unique(np.ravel(state["classes"]), return_inverse=True)
        matrices.check_size(len(X), len(labels), what="The table of scores")
        k, votes = min(self.k, len(classes)), np.zeros((len(X), len(labels)))
        for block in matrices.blocks(len(X), len(state["rows"]), cells=1 << 23):
            distances = self.distance.between(X[block], state["rows"])
            nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
            say = 1 / (np.take_along_axis(distances, nearest, 1) + 1e-9) if self.weighted else np.ones(nearest.shape)
            np.add.at(votes[block], (np.arange(len(say))[:, None], classes[nearest]), say / say.sum(1, keepdims=True))
        # Half a vote, shared among the classes, keeps a unanimous verdict from being certain.
        return odds.as_decisions(np.log(votes + 0.5 / k / len(labels)))
