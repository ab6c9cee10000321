"""Splits for validation. A group is never on both sides of one."""

from typing import NamedTuple

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.errors import CuefuseError

DEFAULT_FOLDS = 5


class Fold(NamedTuple):
    """Ascending indices of the items to learn from, and of those to score."""

    train: Array
    test: Array


class Items(NamedTuple):
    """Recordings or rows, as a split sees them.

    `groups` numbers each item's group. `strata` numbers its class, which a split spreads evenly. Items that are
    `ordered` in time are split into whole stretches, and others at random, with a fixed seed.
    """

    groups: Array
    strata: Array | None = None
    ordered: bool = False

    def take(self, items: Array) -> "Items":
        return Items(self.groups[items], None if self.strata is None else self.strata[items], self.ordered)

    def split(
        self, *, folds: int | None = None, leave_one_out: bool = False, holdout: float | None = None
    ) -> list[Fold]:
        """K folds (five by default, and at most one a group), a fold for each group, or one share held out."""
        if (folds is not None) + leave_one_out + (holdout is not None) > 1:
            raise CuefuseError("Choose one way to split: folds, leave-one-out or a holdout.")
        if folds is not None and folds < 2:
            raise CuefuseError(f"folds must be 2 or more, not {folds}.")
        if holdout is not None and not 0 < holdout < 1:
            raise CuefuseError(f"The share to hold out must lie between 0 and 1, not {holdout}.")
        group, strata = self._shuffled_groups()
        if len(strata) < 2:
            raise CuefuseError("A split needs at least two recordings or groups: one to learn from and one to score.")
        if holdout is not None:
            return [_fold(self._held_out(group, strata, holdout))]
        count = len(strata) if leave_one_out else min(folds or DEFAULT_FOLDS, len(strata))
        part = group * count // len(strata) if self.ordered else _dealt(np.bincount(group), count)[group]
        return [_fold(part == number) for number in range(count)]

    def share(self, share: float) -> Array:
        """A share of each class: the latest items, or a seeded sample. A larger share holds every smaller one."""
        strata = np.zeros(len(self.groups), dtype=int) if self.strata is None else self.strata
        order = np.arange(len(strata))[::-1] if self.ordered else np.random.default_rng(0).permutation(len(strata))
        members = [order[strata[order] == stratum] for stratum in np.unique(strata)]
        return np.sort(np.concatenate([items[: max(2, round(share * len(items)))] for items in members]))

    def _shuffled_groups(self) -> tuple[Array, Array]:
        """Each item's group, renumbered in the order of dealing, and each group's stratum."""
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        if self.ordered:
            return group, np.zeros(len(first), dtype=int)
        strata = np.zeros(len(first), dtype=int) if self.strata is None else self.strata[first]
        order = np.lexsort((np.random.default_rng(0).permutation(len(first)), strata))
        return np.argsort(order)[group], strata[order]

    def _held_out(self, group: Array, strata: Array, share: float) -> Array:
        """The last groups in time, or else groups taken evenly from the shuffled ones."""
        count = int(np.clip(len(strata) - int(round(len(strata) * (1 - share), 6)), 1, len(strata) - 1))
        if self.ordered:
            return np.asarray(group >= len(strata) - count)
        return np.isin(group, ((np.arange(count) + 0.5) * len(strata) / count).astype(int))


def _dealt(sizes: Array, count: int) -> Array:
    """Each group's fold: the largest first, each to the fold that holds least."""
    loads, parts = [0] * count, np.empty(len(sizes), dtype=int)
    for group in np.argsort(-sizes, kind="stable"):
        parts[group] = part = loads.index(min(loads))
        loads[part] += sizes[group]
    return parts


def _fold(held_out: Array) -> Fold:
    return Fold(np.flatnonzero(~held_out), np.flatnonzero(held_out))
