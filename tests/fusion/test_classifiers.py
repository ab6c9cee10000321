import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import cuefuse
from cuefuse import create

BOOSTER = HistGradientBoostingClassifier(max_iter=10, max_leaf_nodes=15, max_depth=8, l2_regularization=1)
KERNELS = ["linear", "poly", "rbf", "sigmoid"]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        *[("svm", {"kernel": kernel, "C": 2}, SVC(kernel=kernel, C=2)) for kernel in KERNELS],
        ("svm", {"balanced": True, "gamma": "auto"}, SVC(class_weight="balanced", gamma="auto")),
        ("logistic", {}, LogisticRegression()),
        ("lda", {"shrinkage": 0}, LinearDiscriminantAnalysis(solver="eigen")),
        ("adaboost", {"trees": 10}, AdaBoostClassifier(n_estimators=10, random_state=0)),
    ],
)
def test_decisions_from_plain_state_are_scikit_learns(table, name, settings, peer, classes):
    (X, y), (new, _) = table(classes=classes), table(50, seed=1)
    ours, theirs = create(name, **settings).fit(X, y).decision_function(new), peer.fit(X, y).decision_function(new)
    assert ours == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize(
    ("name", "settings", "peer"),
    [
        ("tree", {"depth": 40}, DecisionTreeClassifier(criterion="entropy", random_state=0)),
        ("knn", {"k": 7, "distance": "l1", "weighted": True}, KNeighborsClassifier(7, p=1, weights="distance")),
    ],
)
def test_predictions_are_scikit_learns(table, name, settings, peer):
    (X, y), (new, _) = table(classes=3), table(50, seed=1)
    assert list(create(name, **settings).fit(X, y).predict(new)) == list(peer.fit(X, y).predict(new))


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_the_active_set_reaches_the_answer_of_the_whole_problem(table, kernel):
    X, y = table(3200, 6)
    ours, theirs = (model.fit(X[200:], y[200:]) for model in (create("svm", kernel=kernel), SVC(kernel=kernel)))
    assert ours.decision_function(X[:200]) == pytest.approx(theirs.decision_function(X[:200]), abs=0.01)


def test_a_sampled_svm_keeps_the_rare_class_and_the_boundary(table):
    X, y = table(2000)
    sampled, whole = create("svm", most_rows=1000).fit(X, y), create("svm").fit(X, y)
    assert sampled.predict(X).mean() == pytest.approx(whole.predict(X).mean(), abs=0.02)


def test_gaussian_is_bayes_rule_with_variances_divided_by_n(table):
    X, y = table(60)
    X[:, 0] *= 1e4
    no, yes = (
        multivariate_normal(rows.mean(axis=0), np.cov(rows.T, bias=True)).logpdf(X) + np.log(len(rows))
        for rows in (X[y == 0], X[y == 1])
    )
    assert create("gaussian").fit(X, y).decision_function(X) == pytest.approx(yes - no)


def test_entropy_of_a_unit_gaussian():
    assert "entropy of 2.0471 bits" in create("gaussian").fit([[-1], [1], [4], [6]], [0, 0, 1, 1]).describe()[0]


def test_map_draws_the_mean_toward_the_prior():
    model = create("gaussian", estimate="map", prior_rows=2).fit([[-1], [1], [7], [9]], [0, 0, 1, 1])
    assert model.state_["means"].ravel() == pytest.approx([2, 6])


def test_a_mixture_separates_what_one_gaussian_cannot():
    y = np.arange(200) % 2
    X = (np.arange(200) % 4 + np.random.default_rng(0).normal(scale=0.1, size=200))[:, None]
    assert create("gmm", gaussians=2).fit(X, y).score(X, y) == 1 > create("gaussian").fit(X, y).score(X, y)


def test_a_tree_with_a_loop_is_refused(table):
    X, y = table()
    model = create("tree").fit(X, y)
    model.state_["children"][:] = 1
    with pytest.raises(cuefuse.CuefuseError, match="loop"):
        model.predict(X)


def test_a_state_that_would_fill_memory_is_refused():
    state = {"weights": np.zeros((1_000_000, 1)), "bias": np.zeros(1)}
    with pytest.raises(cuefuse.CuefuseError, match="limit"):
        create("logistic").plugin.decide(state, np.zeros((5000, 1)))


@pytest.mark.parametrize("classes", [2, 4])
def test_boosting_grows_scikit_learns_trees(table, classes):
    (X, y), (new, _) = table(2000, classes=classes), table(50, seed=1)
    X[::5, 0] = new[::3, :2] = np.nan
    ours, theirs = create("boosting", trees=10).fit(X, y), BOOSTER.fit(X, y)
    assert np.allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-5)
    # Two cuts with no training row between them gain the same, and rounding picks one.
    assert np.isclose(ours.decision_function(new), theirs.decision_function(new), atol=1e-5).mean() > 0.95


def test_boosting_learns_from_absence_and_passes_over_empty_and_constant_columns():
    y = np.arange(60) % 2
    X = np.column_stack([np.full(60, np.nan), np.ones(60), np.where(y, np.nan, np.arange(60))])
    assert list(create("boosting", trees=5).fit(X, y).predict(X)) == list(y)
