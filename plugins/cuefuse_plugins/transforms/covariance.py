"""The Gaussian quantities that whitening, Gaussian classifiers and the Mahalanobis distance share."""

import numpy as np

from cuefuse import Floats, matrices


def covariance(X: Floats) -> Floats:
    """The maximum-likelihood estimate, which divides by the number of rows."""
    matrices.check_size(X.shape[1], X.shape[1], what="The covariance")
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


def entropy(whitener: Floats) -> float:
    """The entropy in bits of the Gaussian that this whitens."""
    return float(len(whitener) * np.log(2 * np.pi * np.e) / 2 - np.linalg.slogdet(whitener)[1]) / float(np.log(2))
