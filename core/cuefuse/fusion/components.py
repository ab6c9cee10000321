"""Reducing a track of very many columns, such as an embedding, to its principal components."""

from collections.abc import Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats, State

WIDE = 64
"""A track with more columns than this is wide."""
SPREAD = 0.4
"""The usual deviation of a component. If it were that of other columns, recordings would be learned by heart."""
SAMPLED_ROWS = 50_000


def wide_columns(sources: Array) -> list[Array]:
    """The columns of each wide source."""
    each = (np.flatnonzero(sources == source) for source in dict.fromkeys(sources.tolist()))
    return [columns for columns in each if len(columns) > WIDE]


def fit_components(X: Floats, sources: Array, count: int | None) -> list[State]:
    """For each wide source: its `columns` in X, their `mean`, and a `projection` of them."""
    found = []
    for columns in wide_columns(sources) if count else ():
        sample = X[:: len(X) // SAMPLED_ROWS + 1, columns]
        if count and len(sample := sample[~np.isnan(sample).any(axis=1)]):
            mean = sample.mean(axis=0)
            variances, directions = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
            projection = directions[:, : -count - 1 : -1] * SPREAD / np.sqrt(variances[-32:].mean() + 1e-6)
            found.append({"columns": columns, "mean": mean, "projection": projection.astype(np.float32)})
    return found


def origins(reductions: Sequence[State], width: int) -> Array:
    """For each column after the reduction, one of those that it came from. Components come last."""
    narrow = np.setdiff1d(np.arange(width), [column for own in reductions for column in own["columns"]])
    return np.concatenate([narrow, *([own["columns"][0]] * own["projection"].shape[1] for own in reductions)])


def are_components(reductions: Sequence[State], width: int) -> Array:
    return np.isin(origins(reductions, width), [own["columns"][0] for own in reductions])


def reduced(reductions: Sequence[State], X: Floats) -> Floats:
    if not reductions:
        return X
    narrow = origins(reductions, X.shape[1])[~are_components(reductions, X.shape[1])]
    return np.hstack([X[:, narrow], *((X[:, own["columns"]] - own["mean"]) @ own["projection"] for own in reductions)])
