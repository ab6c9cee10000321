"""Hits, misses, false alarms and correct dismissals, and the rates made from them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Counts(NamedTuple):
    """Counted things, or seconds. A rate with nothing to count is 0.

    `repeats` are further finds of something already hit, which TRECVID's rule counts as correct.
    """

    hits: float = 0
    misses: float = 0
    false_alarms: float = 0
    correct_dismissals: float = 0
    repeats: float = 0

    @classmethod
    def of(cls, truth: ArrayLike, found: ArrayLike) -> "Counts":
        """From a true and a predicted flag for each row."""
        true, said = np.asarray(truth, dtype=bool), np.asarray(found, dtype=bool)
        return cls(*(int(flags.sum()) for flags in (true & said, true & ~said, ~true & said, ~true & ~said)))

    @classmethod
    def pooled(cls, parts: Iterable["Counts"]) -> "Counts":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def true(self) -> float:
        return self.hits + self.misses

    @property
    def found(self) -> float:
        return self.hits + self.repeats + self.false_alarms

    @property
    def precision(self) -> float:
        return _share(self.hits + self.repeats, self.found)

    @property
    def recall(self) -> float:
        return _share(self.hits, self.true)

    @property
    def fallout(self) -> float:
        return _share(self.false_alarms, self.false_alarms + self.correct_dismissals)

    @property
    def f1(self) -> float:
        correct = self.hits + self.repeats
        return _share(2 * self.hits * correct, self.hits * self.found + correct * self.true)


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
