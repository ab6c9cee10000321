import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.preprocessing import PolynomialFeatures, minmax_scale, robust_scale, scale

import cuefuse
from cuefuse import create

NAN = np.nan


def test_threshold_keeps_unknown_apart_from_false():
    binarizer = create("threshold", over=[0.25, 2])
    assert_array_equal(binarizer.fit_transform([[0.1], [1.0], [NAN]]), [[0, 0], [1, 0], [NAN, NAN]])
    assert list(binarizer.get_feature_names_out(["the pause"])) == ["the pause is over 0.25", "the pause is over 2"]


@given(st.lists(st.sampled_from([0.0, 0.0, 0.0, 0.5, 2.0, 3.0, 9.0]), min_size=2).filter(np.ptp))
def test_quantile_predicates_all_differ_and_none_is_constant(values):
    bits = create("quantiles").fit_transform(np.array(values)[:, None])
    counts = bits.sum(axis=0)
    assert len(set(counts)) == len(counts)
    assert 0 < counts.min() <= counts.max() < len(values)


def test_quantiles_divide_a_measurement_that_mostly_rests_and_pass_a_predicate():
    X = np.column_stack([np.r_[np.zeros(900), np.arange(1, 101)], np.arange(1000) % 2])
    names = create("quantiles", bins=3).fit(X).get_feature_names_out(["the pause", "a cut falls here"])
    assert list(names) == ["the pause is over 0", "the pause is over 50", "a cut falls here"]


def test_entropy_cuts_where_the_class_changes():
    X = np.arange(100.0)[:, None]
    assert list(create("entropy").fit(X, (X[:, 0] > 12) & (X[:, 0] < 71)).state_["cuts"]) == [12.5, 70.5]


def test_change_across_the_candidate():
    binarizer = create("change", absolute=True, cut={"threshold": {"over": 2}})
    assert_array_equal(binarizer.fit_transform([[1, 5], [5, 1], [3, 4], [NAN, 9]]).ravel(), [1, 1, 0, NAN])
    sentence = "the size of the change from pitch before to pitch after is over 2"
    assert binarizer.get_feature_names_out(["pitch before", "pitch after"])[0] == sentence


def test_conjunctions_find_a_pause_outside_commercials():
    X = np.random.default_rng(0).integers(2, size=(400, 3))
    binarizer = create("conjunctions", count=1).fit(X, X[:, 0] & ~X[:, 2] & 1)
    assert binarizer.get_feature_names_out(["A", "B", "C"])[-1] == "A, and it is not so that C"
    assert_array_equal(binarizer.transform([[1, 0, 0], [1, 0, NAN], [0, 0, NAN]])[:, -1], [1, NAN, 0])


def test_conjunctions_of_three():
    X = np.random.default_rng(0).integers(2, size=(400, 4))
    assert_array_equal(
        create("conjunctions", count=1, size=3).fit_transform(X, X[:, 1:].all(1))[:, -1], X[:, 1:].all(1)
    )


@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        ("scale", {}, scale),
        ("scale", {"method": "minmax"}, minmax_scale),
        ("scale", {"method": "robust"}, robust_scale),
        ("pca", {"components": 2}, PCA(2).fit_transform),
        ("pca", {"components": 0.7}, PCA(0.7).fit_transform),
        ("polynomial", {"degree": 3}, PolynomialFeatures(3, include_bias=False).fit_transform),
    ],
)
def test_transforms_are_scikit_learns(table, name, settings, peer):
    X, _ = table(50)
    assert_allclose(create(name, **settings).fit_transform(X), peer(X), atol=1e-9)


@pytest.mark.parametrize(("name", "settings"), [("whiten", {}), ("pca", {"components": 4, "whiten": True})])
def test_whitening_gives_unit_covariance(table, name, settings):
    white = create(name, **settings).fit_transform(table(50)[0] * [1, 100, 3, 0.1])
    assert_allclose(np.cov(white.T, bias=True), np.eye(4), atol=1e-8)


def test_too_many_products_are_refused():
    with pytest.raises(cuefuse.CuefuseError, match="products"):
        create("polynomial", degree=6).fit_transform(np.zeros((2, 500)))
