import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import cuefuse
from cuefuse import EarlyFusion, LateFusion

PARTS = {"telling": slice(0, 100), "noise": slice(100, None)}


def rows(counts, seed, strength=0.6):
    """Like embeddings: many columns, each of which tells a little, and then as many that tell nothing."""
    y = np.repeat(np.arange(len(counts)), counts)
    X = np.random.default_rng(seed).normal(size=(len(y), 200))
    X[:, :100] += strength * np.random.default_rng(0).normal(size=(len(counts), 100))[y]
    return X, y


def accuracy(fusion, counts, seed=1, groups=None, **strength):
    return fusion.fit(*rows(counts, seed, **strength), groups).score(*rows([60] * len(counts), 99, **strength))


@pytest.mark.parametrize("counts", [(4, 3), (3, 3, 3), (1, 1), (3, 2)])
@pytest.mark.parametrize("classifier", ["least_squares", "svm"])
def test_a_few_examples_are_enough(counts, classifier):
    fusions = (fusion(PARTS, classifier=classifier) for fusion in (EarlyFusion, LateFusion))
    assert min(accuracy(fusion, counts, strength=1.2) for fusion in fusions) > 0.85


def test_a_class_that_lies_in_one_group_is_still_found():
    groups = np.r_[np.arange(60) % 3, np.zeros(30)]
    assert accuracy(EarlyFusion(classifier="least_squares"), (30, 30, 30), groups=groups) > 0.95


def test_a_weak_branch_does_not_drag_a_strong_one_down():
    alone = accuracy(EarlyFusion({"telling": PARTS["telling"]}, classifier="least_squares"), [20] * 3, strength=0.3)
    assert accuracy(LateFusion(PARTS, classifier="least_squares"), [20] * 3, strength=0.3) >= alone - 0.02


@pytest.mark.parametrize("classifier", ["least_squares", "svm"])
def test_the_kernel_is_chosen_on_the_inner_folds(classifier):
    X = np.random.default_rng(0).normal(size=(200, 2))
    ring = EarlyFusion(classifier=classifier).fit(X, np.hypot(*X.T) > 1.2)
    assert "rbf" in ring.describe()[0]
    assert "linear" in EarlyFusion(classifier=classifier).fit(*rows((15, 15), 1)).describe()[0]


def test_settings_that_are_given_are_kept():
    assert "rbf kernel and C = 3" in EarlyFusion(classifier={"svm": {"C": 3}}).fit(*rows((15, 15), 1)).describe()[0]


@pytest.mark.parametrize("width", [5, 200])
def test_least_squares_is_ridge_regression(width):
    X, y = rows((10, 10), 1)
    X = X[:, :width] - X[:, :width].mean(axis=0)
    expected = KernelRidge(alpha=0.5 * X.var(axis=0).sum()).fit(X, 8 * y - 4).predict(X)
    np.testing.assert_allclose(cuefuse.create("least_squares", penalty=0.5).fit(X, y).decision_function(X), expected)


def test_a_track_that_only_two_rows_had_does_not_swamp_the_rest():
    X, y = rows((30, 30), 1)
    X[2:, PARTS["noise"]] = np.nan
    fusion = EarlyFusion(PARTS, classifier="least_squares", dropout=0).fit(X, y)
    assert fusion.score(*rows((60, 60), 99)) > 0.97
