"""Matching between sets of vectors, such as the key frames of two stories."""

from typing import Literal

import numpy as np
from pydantic import Field

from cuefuse import CuefuseError, Distance, Floats, Use


class SetMatching(Distance):
    """Matches two sets of vectors. A row holds a set's vectors end to end, padded with NaN."""

    name = "sets"
    size: int = Field(default=1, ge=1, le=100_000, description="The length of each vector.")
    matching: Literal["nearest", "hausdorff", "one_to_one"] = Field(
        default="nearest",
        description="The mean distance to the nearest vector of the other set, both ways; the largest such distance; "
        "or the mean over the best pairing of the smaller set with the larger.",
    )
    distance: Use[Distance] = Field(
        default="l2", validate_default=True, description="The distance between two vectors."
    )

    def between(self, queries: Floats, items: Floats) -> Floats:
        item_sets = self._sets(items)
        distances = np.full((len(queries), len(items)), np.nan)
        filled = [index for index, vectors in enumerate(item_sets) if len(vectors)]
        ends = np.cumsum([len(item_sets[index]) for index in filled])
        for row, query in enumerate(self._sets(queries)):
            if len(query) and filled:
                pairs = self.distance.between(query, np.vstack(item_sets))
                distances[row, filled] = [self._match(part) for part in np.split(pairs, ends[:-1], axis=1)]
        return distances

    def _sets(self, rows: Floats) -> list[Floats]:
        if rows.shape[-1] % self.size:
            raise CuefuseError(f"A row of {rows.shape[-1]} values does not hold whole vectors of size {self.size}.")
        sets = (row.reshape(-1, self.size) for row in rows)
        return [vectors[~np.isnan(vectors).any(axis=1)] for vectors in sets]

    def _match(self, pairs: Floats) -> float:
        if self.matching == "one_to_one":
            from scipy.optimize import linear_sum_assignment

            return float(pairs[linear_sum_assignment(pairs)].mean())
        nearest = pairs.min(axis=0), pairs.min(axis=1)
        if self.matching == "hausdorff":
            return float(max(side.max() for side in nearest))
        return float(np.mean([side.mean() for side in nearest]))
