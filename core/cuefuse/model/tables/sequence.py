"""Rows that follow one another: their neighbours as context, and classes that persist."""

from collections.abc import Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats


def with_context(X: Floats, opens: Array, windows: Sequence[int]) -> Floats:
    """X, then for each window the means over the rows before, then over those after.

    `opens` flags the first row of each sequence, and no window reaches into another. A window with no known value
    takes the row's own, and a value that is missing from a row has no context either.
    """
    if not windows:
        return X
    rows, known = np.arange(len(X)), ~np.isnan(X)
    edges, sequence = np.r_[np.flatnonzero(opens), len(X)], np.cumsum(opens) - 1
    sums, counts = (np.pad(np.cumsum(part, axis=0), ((1, 0), (0, 0))) for part in (np.where(known, X, 0), known))

    def mean(first: Array, last: Array) -> Floats:
        first, last = np.maximum(first, edges[sequence]), np.minimum(last, edges[sequence + 1])
        count = counts[last] - counts[first]
        return np.asarray(np.divide(sums[last] - sums[first], count, out=X.copy(), where=known & (count > 0)))

    sides = [side for width in windows for side in (mean(rows - width, rows), mean(rows + 1, rows + 1 + width))]
    return np.hstack([X, *sides])


def context_names(names: Sequence[str], windows: Sequence[int]) -> list[str]:
    """What each column of `with_context` measures."""
    phrases = [
        f"in the row {side}" if width == 1 else f"over the {width} rows {side}"
        for width in windows
        for side in ("before", "after")
    ]
    return [*names, *(f"{name} {phrase}" for phrase in phrases for name in names)]


def run_lengths(y: Array, opens: Array) -> Array:
    """For each row, the rows in its run of one class."""
    run = np.cumsum(opens | (np.diff(y, prepend=-1) != 0))
    return np.asarray(np.bincount(run)[run])


def count_transitions(y: Array, opens: Array, classes: int) -> Floats:
    """How often each class follows each, shape (before, after), from one of each so that nothing is impossible."""
    counts = np.ones((classes, classes))
    follows = np.flatnonzero(~opens)
    np.add.at(counts, (y[follows - 1], y[follows]), 1)
    return counts


def smoothed(probabilities: Floats, opens: Array, transitions: Floats, *, rows_per_observation: float) -> Floats:
    """Each row's class probabilities given its whole sequence, by the forward-backward algorithm.

    Neighbouring rows err alike, so each counts for only a part of an observation. A row of NaN says nothing.
    """
    prior = transitions.sum(axis=1) / transitions.sum()
    step = transitions / transitions.sum(axis=1, keepdims=True)
    evidence = np.log(np.nan_to_num(probabilities / prior, nan=1.0).clip(1e-9)) / rows_per_observation
    likelihood = np.exp((evidence - evidence.max(axis=1, keepdims=True)).clip(-50))
    forward, backward = np.empty_like(likelihood), np.ones_like(likelihood)
    for row in range(len(likelihood)):
        belief = (prior if opens[row] else forward[row - 1] @ step) * likelihood[row]
        forward[row] = belief / belief.sum()
    for row in np.flatnonzero(~opens)[::-1]:
        belief = step @ (likelihood[row] * backward[row])
        backward[row - 1] = belief / belief.sum()
    joint = forward * backward
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
