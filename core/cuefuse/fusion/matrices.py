"""Dense and sparse tables, handled without importing SciPy."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError

MOST_CELLS = 400_000_000
"""The largest table that is made from a smaller one: 1.6 GB in single precision."""


def is_sparse(X: Any) -> bool:
    return hasattr(X, "toarray")


def check_size(rows: int, columns: int, *, what: str) -> None:
    if rows * columns > MOST_CELLS:
        raise CuefuseError(f"{what} would be {rows:,} rows by {columns:,} columns; the limit is {MOST_CELLS:,} cells.")


def dense(X: Any) -> Floats:
    """An array of floats, in single precision if that holds the values."""
    if is_sparse(X):
        check_size(*X.shape, what="The sparse matrix, made dense,")
        X = X.toarray()
    X = np.asarray(X)
    floats: Floats = X.astype(np.float32 if np.can_cast(X.dtype, np.float32) else np.float64, copy=False)
    return floats


def blocks(rows: int, width: int, *, cells: int = 1 << 20) -> Iterator[slice]:
    """Slices of rows that keep working arrays of this width small. There is always at least one."""
    step = max(1, cells // max(width, 1))
    return (slice(start, start + step) for start in range(0, max(rows, 1), step))


def known_cells(X: Floats, *, axis: int) -> Array:
    """Whether each column (axis 0) or row (axis 1) has any value that is not missing."""
    if is_sparse(X) or X.dtype.kind != "f":
        return np.full(X.shape[1 - axis], X.shape[axis] > 0)
    return np.asarray(~np.isnan(X).all(axis=axis))
