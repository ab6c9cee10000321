"""Dense and sparse tables and their covariance, handled without importing SciPy."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError

MOST_CELLS = 400_000_000
"""The largest table that is made from a smaller one: 1.6 GB in single precision."""
STRETCH = 100
"""The rows of a sequence that stay together when some are sampled, or lose a track."""
ENOUGH_ROWS = 2000
CELLS_WORTH_THREADS = 5_000_000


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


def spread_rows(X: Floats) -> Floats:
    """Enough rows for an average, in evenly spread stretches, so that a row keeps its neighbours."""
    rows: Floats = X[np.arange(len(X)) // STRETCH % (len(X) // ENOUGH_ROWS + 1) == 0]
    return rows


def solver_threads(X: Any) -> AbstractContextManager[object]:
    """Holds BLAS to one thread while one of SciPy's solvers works on a small table, and then puts it back.

    NumPy and SciPy each bring a BLAS whose idle threads spin. A solver goes to and fro between the two, so they take
    each other's cores.
    """
    return _thread_pools().limit(limits=1, user_api="blas") if X.size < CELLS_WORTH_THREADS else nullcontext()


@cache
def _thread_pools() -> Any:
    import scipy.optimize  # noqa: F401 - its BLAS must be loaded to be found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def known_cells(X: Floats, *, axis: int) -> Array:
    """Whether each column (axis 0) or row (axis 1) has any value that is not missing."""
    if is_sparse(X) or X.dtype.kind != "f":
        return np.full(X.shape[1 - axis], X.shape[axis] > 0)
    return np.asarray(~np.isnan(X).all(axis=axis))


def covariance(X: Floats) -> Floats:
    """The maximum-likelihood estimate, which divides by the number of rows."""
    check_size(X.shape[1], X.shape[1], what="The covariance")
    centred = X - X.mean(axis=0, dtype=float)
    return np.asarray(centred.T @ centred / len(X))


def spread(X: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it is constant."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, dtype=float), 1.0)


def whitener(covariance: Floats, scale: Floats, *, floor: float = 1e-9) -> Floats:
    """W such that `X @ W` has unit covariance.

    With each column measured in its `scale`, no direction is taken to have a variance under `floor`.
    """
    variances, directions = np.linalg.eigh(covariance / np.outer(scale, scale))
    return np.asarray((directions / np.sqrt(np.maximum(variances, floor))) @ directions.T / scale[:, None])


def whitener_of(X: Floats) -> Floats:
    return whitener(covariance(X), spread(X))


def entropy(whitener: Floats) -> float:
    """The entropy in bits of the Gaussian that this whitens."""
    return float(len(whitener) * np.log(2 * np.pi * np.e) / 2 - np.linalg.slogdet(whitener)[1]) / float(np.log(2))
