"""Remembers the voices of a recording, so that a speaker keeps one name from window to window."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Floats

REMEMBERED = 32
"""Only so many voices are compared, the most recently heard, so that time grows linearly."""
PRIOR_FRAMES, PRIOR_VARIANCE = 20, 30.0
CHANCE = 100.0
"""By chance, the mean of n frames lies about CHANCE / n from its voice's."""


def moments(cepstra: Floats) -> Floats:
    """The count, sums and sums of products of rows of cepstra, in one matrix that can be added to another."""
    rows = np.column_stack([np.ones(len(cepstra)), cepstra])
    return rows.T @ rows


def _distances(heard: Floats, known: Floats) -> Floats:
    """Squared Mahalanobis distances from one set of moments to each of a stack, less what chance explains."""
    pair = np.stack(np.broadcast_arrays(heard, known))
    counts, sums = pair[..., :1, :1], pair[..., 1:, :1]
    scatter = (pair[..., 1:, 1:] - sums * sums.mT / counts).sum(axis=0)
    prior = PRIOR_FRAMES * PRIOR_VARIANCE * np.eye(scatter.shape[-1])
    apart = np.diff(sums / counts, axis=0)[0]
    squared = apart.mT @ np.linalg.solve((scatter + prior) / (counts.sum(axis=0) + PRIOR_FRAMES), apart)
    return np.asarray((squared - (CHANCE / counts).sum(axis=0)).ravel())


class Voices:
    """Numbers the voices in order of appearance. `apart` is the distance beyond which a voice is a new one."""

    def __init__(self, *, apart: float) -> None:
        self._apart = apart
        self._known: dict[int, Floats] = {}
        self._count = 0

    def identify(self, heard: Sequence[Floats], continues: Sequence[Mapping[int, float]]) -> list[int]:
        """A different number for each voice of one window, given its `moments`.

        `continues` tells for each how well, from 0 to 1, its activity matches that of known voices where this window
        overlaps the last. That is far better evidence than the sound of a voice.
        """
        costs = []
        for local, sample in enumerate(heard if self._known else ()):
            distances = np.minimum(_distances(sample, np.stack(list(self._known.values()))) / self._apart, 2)
            for number, distance in zip(self._known, distances, strict=True):
                costs.append((distance - 4 * continues[local].get(number, 0.0), local, number))
        chosen: dict[int, int] = {}
        for cost, local, number in sorted(costs):
            if cost < 1 and local not in chosen and number not in chosen.values():
                chosen[local] = number
        for local, sample in enumerate(heard):
            if local not in chosen:
                chosen[local] = self._count = self._count + 1
            self._known[chosen[local]] = self._known.pop(chosen[local], 0) + sample
        self._known = dict(list(self._known.items())[-REMEMBERED:])
        return [chosen[local] for local in range(len(heard))]
