"""Teaching one classifier to do without a modality, and filling in what is missing."""

from collections.abc import Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion.matrices import STRETCH, blocks

FEW_ROWS, POOLED_ROWS = 30, 10


def with_parts_hidden(X: Floats, y: Array, parts: Array, *, share: float, seed: int) -> tuple[Floats, Array]:
    """The rows, followed by copies of some stretches of them, each of which lacks about half of the parts.

    `parts` has shape (parts, columns), and says which columns each part has.
    """
    random = np.random.default_rng(seed)
    stretch = np.arange(len(y)) // np.clip(len(y) // 20, 1, STRETCH)
    rows = np.flatnonzero((random.permutation(stretch[-1] + 1) < share * (stretch[-1] + 1))[stretch])
    hidden = (random.random((stretch[-1] + 1, len(parts))) < 0.5) @ parts
    return np.vstack([X, np.where(hidden[stretch[rows]], np.nan, X[rows])]), np.concatenate([y, y[rows]])


def with_modalities_dropped(X: Floats, y: Array, modalities: Array, *, share: float, seed: int) -> tuple[Floats, Array]:
    """The rows, followed by copies of some of them that lack some of their modalities."""
    names, modality = np.unique(modalities, return_inverse=True)
    if len(names) < 2 or share == 0:
        return X, y
    known = ~np.isnan(X)
    present = np.column_stack([known[:, modality == number].any(axis=1) for number in range(len(names))])
    random = np.random.default_rng(seed)
    copies = [_random_copies(present, y, share, random), *_evening_copies(present, y, random)]
    rows, kept = (np.concatenate(part) for part in zip(*copies, strict=True))
    return np.vstack([X, np.where(kept[:, modality], X[rows], np.nan)]), np.concatenate([y, y[rows]])


def _random_copies(present: Array, y: Array, share: float, random: np.random.Generator) -> tuple[Array, Array]:
    """The same share of every class, each row keeping from one to all but one of its modalities."""
    several = present.sum(axis=1) > 1
    classes = [random.permutation(np.flatnonzero(several & (y == label))) for label in np.unique(y)]
    rows = np.concatenate([members[: int(np.ceil(share * len(members)))] for members in classes])
    draws = np.where(present[rows], random.random(present[rows].shape), np.inf)
    places = draws.argsort(axis=1).argsort(axis=1)
    return rows, places < random.integers(1, present[rows].sum(axis=1))[:, None]


def _evening_copies(present: Array, y: Array, random: np.random.Generator) -> list[tuple[Array, Array]]:
    """Where a modality is missing more often from one class, hides it from the others until that tells nothing."""
    if present.all():
        return []
    prior = np.bincount(y) / len(y)
    patterns, counts = np.unique(np.packbits(present, axis=1), axis=0, return_counts=True)
    copies = []
    for packed in patterns[np.argsort(-counts, kind="stable")[:8]]:
        pattern = np.unpackbits(packed, count=present.shape[1]).astype(bool)
        alike = (present == pattern).all(axis=1)
        fuller = present[:, pattern].all(axis=1) & ~alike
        have = np.bincount(y[alike], minlength=len(prior))
        for label, short in enumerate(np.round(prior * (have / prior).max() - have).astype(int)):
            rows = random.permutation(np.flatnonzero(fuller & (y == label)))[:short]
            copies.append((rows, np.tile(pattern, (len(rows), 1))))
    return copies


def balanced_deviations(modalities: Array, balance: float) -> Floats:
    """A standard deviation for each column that keeps a modality of many columns from drowning one of few."""
    _, modality, widths = np.unique(modalities, return_inverse=True, return_counts=True)
    variances = widths[modality] ** -float(balance)
    return np.asarray(np.sqrt(variances / variances.mean()))


def fit_filling(X: Floats, *, deviations: Floats | None) -> State:
    """Each column's mean and scale, and one column to watch for each way in which values go missing.

    Measurements are scaled to the standard `deviations`, if there are any. NaN there leaves a column as it is.
    """
    centre, scale, shift = np.zeros(X.shape[1]), np.ones(X.shape[1]), np.zeros(X.shape[1])
    watched: dict[bytes, int] = {}
    for block in blocks(X.shape[1], len(X)):
        values = np.ascontiguousarray(X[:, block].T, dtype=float)
        missing = np.isnan(values)
        for index in np.flatnonzero(missing.any(axis=1)):
            watched.setdefault(np.packbits(missing[index]).tobytes(), block.start + index)
        counts = np.maximum((~missing).sum(axis=1), 1)
        centre[block] = np.where(missing, 0, values).sum(axis=1) / counts
        if deviations is not None:
            is_scaled = ~(((values == 0) | (values == 1) | missing).all(axis=1) | np.isnan(deviations[block]))
            varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
            spread = np.sqrt((np.where(missing, 0, values - centre[block, None]) ** 2).sum(axis=1) / counts)
            shift[block] = np.where(is_scaled, centre[block], 0)
            scale[block] = np.where(is_scaled & varies, spread / deviations[block], 1)
    return {"fill": centre, "shift": shift, "scale": scale, "watched": np.array(list(watched.values()), dtype=int)}


def with_pooled_scales(state: State, wide: Sequence[Array], X: Floats) -> State:
    """A few rows misjudge a column's spread, so in each `wide` track it is drawn toward the track's usual one."""
    scale = state["scale"].copy()
    for columns in wide:
        rows = np.count_nonzero(~np.isnan(X[:, columns[0]]))  # few may have it even where there are many
        own = columns[state["shift"][columns] != 0]  # those that are scaled
        if len(own) and rows < FEW_ROWS:
            scale[own] = np.sqrt(
                (rows * scale[own] ** 2 + POOLED_ROWS * np.median(scale[own] ** 2)) / (rows + POOLED_ROWS)
            )
    return state | {"scale": scale}


def filled(state: State, X: Floats) -> Floats:
    """Standardised columns with the mean in place of NaN, followed by the presence columns."""
    fill, shift, scale = (np.reshape(state[key], X.shape[1]).astype(X.dtype) for key in ("fill", "shift", "scale"))
    missing = np.isnan(X)
    values = np.where(missing, fill, X)
    values -= shift
    values /= scale
    watched = np.unique(state["watched"]).astype(int)
    return np.hstack([values, ~missing[:, watched]]) if watched.size else values


def describe_filled(state: State, columns: Sequence[str]) -> list[str]:
    return [*columns, *(f"{columns[index]} is known" for index in np.unique(state["watched"]))]
