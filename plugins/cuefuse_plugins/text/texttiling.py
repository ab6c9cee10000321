"""Hearst's TextTiling: a boundary is a deep valley in cohesion."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Series, Track, TrackName, Want

SMOOTHINGS = (1, 3, 7)
"""The lengths of the moving averages, in sentences."""


def _climb(curve: Floats) -> Floats:
    """For each point, the height reached by walking back for as long as the curve rises."""
    summits = np.where(np.r_[True, curve[:-1] < curve[1:]], np.arange(len(curve)), 0)
    return np.asarray(curve[np.maximum.accumulate(summits)])


def depths(curve: Floats) -> Floats:
    """How far each point lies below the summits on its two sides, in sum."""
    return np.asarray(_climb(curve) + _climb(curve[::-1])[::-1] - 2 * curve)


class Valleys(Extractor):
    """TextTiling's depth score: how deep a valley in cohesion each sentence starts in, at each scale."""

    name = "valleys"
    source: TrackName = Field("lexical_cohesion", description="The cohesion series.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("valleys", Series, "words")]

    def wants(self) -> Sequence[Want]:
        return [Needs(self.source, Series)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        cohesion = inputs.tracks.required(self.source, Series)
        found = {}
        for column in filter(lambda column: column.endswith(" words"), cohesion.columns):
            for rows in SMOOTHINGS:
                padded = np.pad(cohesion.column(column), rows // 2, mode="edge")
                found[f"{column}, smoothed over {rows}"] = depths(np.convolve(padded, np.full(rows, 1 / rows), "valid"))
        if not found:
            return {}
        return {
            "valleys": Series(cohesion.starts, np.column_stack([*found.values()]), [*found], examined=cohesion.examined)
        }
