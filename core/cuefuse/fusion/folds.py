"""The inner folds that calibration and combiners learn from."""

import numpy as np

from cuefuse.base.arrays import Array

PLENTY = 500
"""With this many held-out rows of every class, more folds would barely move a calibration or a combiner."""


def held_out_folds(y: Array, groups: Array | None, count: int, *, stop_early: bool) -> list[Array]:
    """Masks of the rows that each fold holds out; with `stop_early`, only as many folds as give plenty of rows.

    Whole groups are held out where that leaves two classes to learn and to score, and otherwise contiguous blocks of
    each class. A class that falls in one fold alone is never held out, so every fold trains on every class.
    """
    fold = _sparing_lone_classes(_by_group(y, groups, count), y) if groups is not None else None
    if fold is None or len(np.unique(y[fold >= 0])) < 2:
        fold = _sparing_lone_classes(_by_block(y, count), y)
    masks = []
    for number in np.unique(fold[fold >= 0]):
        masks.append(fold == number)
        if stop_early and np.bincount(y, np.any(masks, axis=0)).min() >= PLENTY:
            break
    return masks


def _by_group(y: Array, groups: Array, count: int) -> Array:
    """Deals groups out in turn, those richest in the rarest class first, so that each fold gets some of it."""
    _, group = np.unique(groups, return_inverse=True)
    rare = np.bincount(group, y == np.bincount(y).argmin())
    turn = np.argsort(np.lexsort((-np.bincount(group), -rare)))
    fold: Array = turn[group] % count
    return fold


def _by_block(y: Array, count: int) -> Array:
    fold = np.empty(len(y), dtype=int)
    for label, size in enumerate(np.bincount(y)):
        fold[y == label] = np.arange(size) * count // size
    return fold


def _sparing_lone_classes(fold: Array, y: Array) -> Array:
    spread = np.array([np.ptp(fold[y == label]) > 0 for label in range(y.max() + 1)])
    return np.where(spread[y], fold, -1)
