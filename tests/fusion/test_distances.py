import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import entropy, wasserstein_distance

from cuefuse import create

QUERIES, ITEMS = np.split(np.random.default_rng(0).random((23, 4)), [3])


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("l1", "cityblock"),
        ("l2", "euclidean"),
        ("cosine", "cosine"),
        ("kl", entropy),
        ("emd", lambda p, q: wasserstein_distance(range(4), range(4), p, q)),
    ],
)
def test_distances_are_scipys(name, metric):
    assert_allclose(create(name).between(QUERIES, ITEMS), cdist(QUERIES, ITEMS, metric))


def test_mahalanobis_is_euclidean_after_whitening_with_the_variance_divided_by_n():
    covariance, whiten = np.cov(ITEMS.T, bias=True), create("whiten").fit(ITEMS).transform
    expected = cdist(QUERIES, ITEMS, "mahalanobis", VI=np.linalg.inv(covariance))
    assert_allclose(create("mahalanobis").between(QUERIES, ITEMS), expected)
    assert_allclose(create("mahalanobis", covariance=covariance.tolist()).between(QUERIES, ITEMS), expected)
    assert_allclose(create("l2").between(whiten(QUERIES), whiten(ITEMS)), expected)


@pytest.mark.parametrize(("matching", "expected"), [("nearest", 23 / 12), ("hausdorff", 9.0), ("one_to_one", 0.5)])
def test_sets_of_different_sizes(matching, expected):
    query, items = np.array([[0.0, 1.0]]), np.array([[0, 2, 10], [1, 0, np.nan], [np.nan] * 3])
    assert_allclose(create("sets", matching=matching).between(query, items), [[expected, 0, np.nan]])
