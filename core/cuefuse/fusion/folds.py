"""The one splitter, for validation and for inner folds. A group is never on both sides of a split."""

import warnings
from typing import NamedTuple

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.errors import CuefuseError

DEFAULT_FOLDS = 5
PLENTY = 500
"""With this many held-out rows of every class, more folds would barely move a calibration or a combiner."""
MANY_GROUPS = 200
"""So many groups spread the classes well enough by themselves, and stratifying them is slow."""


class Fold(NamedTuple):
    """Ascending indices of the items to learn from, and of those to score."""

    train: Array
    test: Array


def assign_folds(count: int, classes: Array, groups: Array | None = None, *, shuffle: bool = False) -> Array:
    """Each item's fold, of at most `count`: whole groups, with each class spread evenly.

    Without groups, a fold takes a contiguous block of each class, or with `shuffle` a seeded sample.
    """
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

    units = np.arange(len(classes)) if groups is None else np.unique(groups, return_inverse=True)[1]
    if units.max() < count:
        return units
    sizes = np.unique(classes, return_counts=True)[1]
    is_stratified = len(sizes) > 1 and sizes.max() >= count
    if groups is None:
        splitter = StratifiedKFold(count, shuffle=shuffle, random_state=0 if shuffle else None)
    else:
        splitter = (StratifiedGroupKFold if is_stratified and units.max() < MANY_GROUPS else GroupKFold)(count)
    fold = np.empty(len(units), dtype=int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a class too small for every fold
        for number, (_, test) in enumerate(splitter.split(units, classes * is_stratified, units)):
            fold[test] = number
    return fold


def held_out_folds(y: Array, groups: Array | None, count: int, *, stop_early: bool) -> list[Array]:
    """Masks of the rows that each inner fold holds out; with `stop_early`, only as many folds as give plenty of rows.

    Whole groups are held out where that leaves two classes to learn and to score, and otherwise contiguous blocks of
    each class. A class that falls in one fold alone is never held out, so every fold trains on every class.
    """
    fold = _sparing_lone_classes(assign_folds(count, y, groups), y)
    if groups is not None and len(np.unique(y[fold >= 0])) < 2:
        fold = _sparing_lone_classes(assign_folds(count, y), y)
    masks = []
    for number in np.unique(fold[fold >= 0]):
        masks.append(fold == number)
        if stop_early and np.bincount(y, np.any(masks, axis=0)).min() >= PLENTY:
            break
    return masks


def _sparing_lone_classes(fold: Array, y: Array) -> Array:
    spread = np.array([np.ptp(fold[y == label]) > 0 for label in range(y.max() + 1)])
    return np.where(spread[y], fold, -1)


class Splitter(NamedTuple):
    """Splits recordings or rows for validation, given the numbers of their groups and classes.

    Items that are `ordered` in time are split into whole stretches, and others at random, with a fixed seed.
    """

    groups: Array
    classes: Array
    ordered: bool = False

    def take(self, items: Array) -> "Splitter":
        return Splitter(self.groups[items], self.classes[items], self.ordered)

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
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        if len(first) < 2:
            raise CuefuseError("A split needs at least two recordings or groups: one to learn from and one to score.")
        if holdout is not None:
            tests = [np.isin(group, self.take(first)._held_out(holdout))]
        else:
            count = len(first) if leave_one_out else folds or DEFAULT_FOLDS
            classes, groups = self.classes * (not self.ordered), group if len(first) < len(group) else None
            fold = assign_folds(count, classes, groups, shuffle=not self.ordered)
            tests = [fold == number for number in np.unique(fold)]
        return [Fold(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]

    def share(self, share: float) -> Array:
        """A share of each class: the latest items, or a seeded sample. A larger share holds every smaller one."""
        order = self._order()
        members = [order[self.classes[order] == number] for number in np.unique(self.classes)]
        return np.sort(np.concatenate([items[: max(2, round(share * len(items)))] for items in members]))

    def _order(self) -> Array:
        size = len(self.groups)
        return np.arange(size)[::-1] if self.ordered else np.random.default_rng(0).permutation(size)

    def _held_out(self, share: float) -> Array:
        """The latest items, or else items taken evenly from each class. scikit-learn's refuses a class of one."""
        order, size = self._order(), len(self.groups)
        count = int(np.clip(size - int(round(size * (1 - share), 6)), 1, size - 1))
        if self.ordered:
            return order[:count]
        by_class = order[np.argsort(self.classes[order], kind="stable")]
        return np.asarray(by_class[((np.arange(count) + 0.5) * size / count).astype(int)])
