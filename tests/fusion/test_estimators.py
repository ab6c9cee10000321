import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from cuefuse import CuefuseError, EarlyFusion, LateFusion, Registry, create

PLUGINS = [e.name for kind in ("classifier", "binarizer", "transform") for e in Registry.installed().of_kind(kind)]
QUICK = {"boosting": {"trees": 5}, "adaboost": {"trees": 5}}
PLUGINS.remove("network")  # scikit-learn's checks take the order of rows to be of no account
VIEWS = {"sound": [0, 1], "picture": slice(2, 4)}


@pytest.mark.parametrize("name", PLUGINS)
def test_plugins_pass_check_estimator(name):
    check_estimator(create(name, **QUICK.get(name, {})), on_skip=None)


@pytest.mark.parametrize("fusion", [EarlyFusion(), LateFusion({"first": [0], "all": slice(None)}, "lda")])
def test_fusions_pass_check_estimator(fusion):
    check_estimator(fusion, on_skip=None)


@pytest.mark.parametrize("kind", [EarlyFusion, LateFusion])
def test_arrays_sparse_matrices_and_data_frames_agree(table, kind):
    X, y = table(90, classes=3)
    labels, expected = np.array(["ad", "news", "weather"])[y], kind(VIEWS).fit(X, y).predict_proba(X)
    frame = pd.DataFrame(X, columns=["pitch", "pause", "faces", "motion"])
    by_name = kind({"sound": ["pitch", "pause"], "picture": ["faces", "motion"]}).fit(frame, labels)
    assert_allclose(by_name.predict_proba(frame), expected)
    assert set(by_name.predict(frame)) == set(labels)
    assert_allclose(kind(VIEWS).fit(sparse.coo_matrix(X), y).predict_proba(sparse.csr_array(X)), expected)


def test_a_huge_sparse_matrix_stays_sparse():
    y = np.arange(2000) % 2
    X = sparse.csr_array((np.ones(2000), (np.arange(2000), y * 299_999)))
    assert LateFusion({"a": slice(None), "b": [0]}, "logistic").fit(X, y).score(X[:10], y[:10]) == 1


def test_fusions_nest_and_take_any_scikit_learn_classifier(table):
    (X, y), (new, truth) = table(columns=6), table(columns=6, seed=1)
    forest = RandomForestClassifier(5, random_state=0)
    inner = LateFusion({"faces": [0], "motion": (forest, [1])}, "lda", combiner="mean")
    words = EarlyFusion({"words": [4, 5]}, binarizer="quantiles", classifier="maxent")
    fusion = LateFusion({"sound": [0, 1], "picture": (inner, [2, 3]), "words": words}).fit(X, y)
    assert fusion.score(new, truth) > 0.9
    assert fusion.fusion_.branches["picture"].branches["motion"].columns == [3]
    assert any("x4 is over" in line for line in fusion.describe())


@pytest.mark.parametrize(
    ("estimator", "key"),
    [
        (create("svm"), "gamma"),
        (make_pipeline(create("scale"), EarlyFusion(VIEWS)), "earlyfusion__classifier__gamma"),
        (LateFusion(VIEWS), "classifier__gamma"),
        (LateFusion(VIEWS), "sound__gamma"),
        (LateFusion({"all": EarlyFusion(classifier=create("svm"))}), "all__classifier__gamma"),
    ],
)
def test_searches_reach_a_plugins_settings(table, estimator, key):
    search = GridSearchCV(estimator, {key: np.array([1e4, 0.2])}, cv=2, scoring="roc_auc", error_score="raise")
    assert search.fit(*table(160)).best_params_ == {key: 0.2}


def test_a_row_with_nothing_gets_the_prior(table):
    X, y = table()
    assert EarlyFusion(VIEWS).fit(X, y).predict_proba([[np.nan] * 4])[0, 1] == pytest.approx(y.mean(), abs=0.01)


@pytest.mark.parametrize(
    ("fusion", "message"),
    [
        (EarlyFusion({"sound": [0, 9]}), "'sound' asks for the columns"),
        (EarlyFusion({"sound": ["x11"]}), "Did you mean 'x1'"),
        (LateFusion([[0, 1]]), "maps names to columns"),
        (EarlyFusion(classifier={"svm": {"C": -1}}), "classifier.svm.C: should be greater than 0, not -1"),
    ],
)
def test_mistakes_are_named(table, fusion, message):
    with pytest.raises(CuefuseError, match=message):
        fusion.fit(*table())
