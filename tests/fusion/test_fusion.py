import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_equal
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from cuefuse import CuefuseError, Registry, create
from cuefuse.fusion.early import Early
from cuefuse.fusion.folds import held_out_folds
from cuefuse.fusion.late import Late
from cuefuse.fusion.ranking import fuse_scores
from cuefuse.fusion.settings import EarlySettings, LateSettings

NAN = np.nan
CLASSIFIERS, COMBINERS = ([e.name for e in Registry.installed().of_kind(kind)] for kind in ("classifier", "combiner"))
QUICK = {
    "boosting": {"trees": 10},
    "adaboost": {"trees": 10},
    "network": {"members": 1, "width": 8, "dilations": [1], "rate": 0.03},
}


def early(columns=range(4), classifier="logistic", **settings):
    quick = {classifier: QUICK[classifier]} if str(classifier) in QUICK else classifier
    modalities = [["sound", "picture", "words"][column // 2] for column in columns]
    return Early(EarlySettings(classifier=quick, **settings), columns, modalities)


def late(classifier="logistic", **settings):
    return Late(LateSettings(**settings), {"sound": early([0, 1], classifier), "picture": early([2, 3], classifier)})


def with_published(**stated):
    published = early([2, 3], {"maxent": {"weights": [1.0, 0.5]}})
    return Late(LateSettings(stated={"published": stated}), {"words": early([0, 1]), "published": published})


def without_picture(X):
    return np.where([False, False, True, True], NAN, X)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("combiner", [*COMBINERS, {"stacking": {"classifier": "lda"}}], ids=str)
def test_combiners_beat_one_branch_and_do_without_one(table, combiner, classes):
    (X, y), (new, truth) = table(600, classes=classes), table(900, classes=classes, seed=1)
    X[::3, :2] = NAN
    fusion = late(combiner=combiner)
    state = fusion.fit(X, y)
    both, one = (fusion.log_probabilities(state, rows) for rows in (new, without_picture(new)))
    assert roc_auc_score(truth == 1, both[:, 1]) > roc_auc_score(truth == 1, one[:, 1]) > 0.7
    assert np.exp(one[:, 1]).mean() == pytest.approx(np.mean(truth == 1), abs=0.07)


@pytest.mark.parametrize("combiner", COMBINERS)
def test_a_missing_branch_changes_nothing_for_a_combiner(combiner):
    scores = np.log(np.random.default_rng(0).dirichlet(np.ones(3), size=(20, 2)))
    wider, plugin = np.concatenate([scores, np.full((20, 1, 3), NAN)], axis=1), create(combiner)
    assert_allclose(*(plugin.combine(plugin.unlabelled(given), given) for given in (scores, wider)))


@pytest.mark.parametrize("fusion", [early(), early(classifier="boosting"), early(classifier="svm"), late()])
def test_a_modality_missing_only_from_negatives_is_no_vote_against(table, fusion):
    (X, y), (new, truth) = table(800), table(800, seed=1)
    X[(y == 0) & (np.arange(800) % 2 == 0), 2:] = NAN
    chances = expit(fusion.log_odds(fusion.fit(X, y), without_picture(new)))
    assert chances.mean() > 0.85 * truth.mean()


@pytest.mark.parametrize("fusion", [early(), early(classifier="boosting"), early(binarizer="entropy"), late()])
def test_a_modality_that_training_never_had_is_ignored(table, fusion):
    X, y = table()
    state = fusion.fit(without_picture(X), y)
    assert_allclose(fusion.log_odds(state, X), fusion.log_odds(state, without_picture(X)))
    assert np.isnan(fusion.log_odds(state, np.array([[NAN, NAN, 1, 1], [NAN] * 4]))).all()


@pytest.mark.parametrize("normalisation", ["zscore", "minmax", "rank"])
@pytest.mark.parametrize("calibration", ["sigmoid", "isotonic"])
def test_normalised_scores_come_out_calibrated(table, normalisation, calibration):
    (X, y), (new, truth) = table(900, classes=3), table(900, classes=3, seed=1)
    fusions = late(combiner="mean", normalisation=normalisation, calibration=calibration), early()
    ours, best = (log_loss(truth, expit(fusion.log_odds(fusion.fit(X, y), new))) for fusion in fusions)
    assert ours < best + 0.1


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("positives", [1, 2])
def test_one_tiny_recording_trains_and_trains_alike_twice(classifier, positives):
    y = (np.arange(12) < positives).astype(int)
    X = np.random.default_rng(0).normal(size=(12, 4)) + 5 * y[:, None]
    X[:, 3] = 7
    fusion = late(classifier)
    state = fusion.fit(X, y, groups=np.zeros(12))
    assert roc_auc_score(y, fusion.log_odds(state, X)) > 0.9
    assert_equal(state, fusion.fit(X, y, groups=np.zeros(12)))


def test_stated_weights_survive_a_branch_that_training_never_had(table):
    X, y = table(columns=6)
    branches = {"sound": early([0, 1]), "picture": early([2, 3]), "words": early([4, 5])}
    fusion = Late(LateSettings(combiner={"weighted": {"weights": [1, 9, 3]}}, calibration="none"), branches)
    state = fusion.fit(np.where(np.arange(6) // 2 == 1, NAN, X), y)
    own = {name: branches[name].log_odds(learned, X) for name, learned in state["learned"].items()}
    assert_allclose(expit(fusion.log_odds(state, X)), (expit(own["sound"]) + 3 * expit(own["words"])) / 4)


def test_a_wide_modality_does_not_drown_a_narrow_one(table):
    X, y = table(600, columns=2)
    X = np.hstack([X, np.random.default_rng(1).normal(size=(600, 200))])
    fusions = [Early(EarlySettings(balance=b), range(202), ["sound"] * 2 + ["noise"] * 200) for b in (0, 0.5)]
    drowned, heard = (roc_auc_score(y[200:], f.log_odds(f.fit(X[:200], y[:200]), X[200:])) for f in fusions)
    assert heard > drowned + 0.03


def test_one_class_gives_a_constant_and_no_evidence_an_error(table):
    X, y = table()
    assert (late().log_odds(late().fit(X, 0 * y), X) < -5).all()
    with pytest.raises(CuefuseError, match="every column is missing"):
        late().fit(X * NAN, y)


def test_a_branch_with_candidates_of_its_own_counts_by_being_there(table):
    X, y = table(600)
    X[(y == 0) & (np.arange(600) % 4 > 0), 2:] = NAN
    own = Early(EarlySettings(classifier="logistic"), [2, 3], ["picture"] * 2, presence_counts=True)
    telling, rows = (
        Late(LateSettings(), {"sound": early([0, 1]), "picture": own}),
        np.array([[0, 0, NAN, NAN], [0] * 4]),
    )
    lift = telling.log_odds(telling.fit(X, y), rows) - late().log_odds(late().fit(X, y), rows)
    assert lift == pytest.approx([0, np.log(4)], abs=0.1)


@pytest.mark.parametrize("combiner", ["stacking", "product", "mean"])
def test_a_branch_that_lacks_a_class_does_not_veto_it(table, combiner):
    X, y = table(600, classes=3)
    fusion = late(combiner=combiner)
    state = fusion.fit(np.where((y == 2)[:, None], without_picture(X), X), y)
    assert (fusion.log_odds(state, X).argmax(axis=1)[y == 2] == 2).mean() > 0.4


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 4)), min_size=2, max_size=40))
def test_inner_folds_are_disjoint_and_train_on_every_class(rows):
    labels, groups = np.transpose(rows)
    y = np.unique(labels, return_inverse=True)[1]
    folds = held_out_folds(y, groups, 3, stop_early=False)
    assert np.sum(folds, axis=0).max() <= 1
    assert all(set(y[~held]) == set(y) for held in folds)


def test_inner_folds_keep_a_group_on_one_side():
    y, groups = np.arange(60) % 2, np.arange(60) // 7
    folds = held_out_folds(y, groups, 3, stop_early=True)
    assert len(folds) == 3
    assert all(not set(groups[held]) & set(groups[~held]) for held in folds)


def test_a_branch_that_only_memorises_its_groups_is_not_trusted(table):
    X, y = (np.repeat(part, 4, axis=0) for part in table(150))
    X[:, 2:] = np.repeat(np.random.default_rng(1).normal(size=(150, 2)), 4, axis=0)
    order = np.random.default_rng(2).permutation(600)
    fusion = Late(LateSettings(), {"sound": early([0, 1]), "noise": early([2, 3], "knn")})
    shares = fusion.shares(fusion.fit(X[order], y[order], groups=order // 4), X)
    assert shares["noise"].std() < shares["sound"].std() / 4


def test_published_weights_join_as_evidence_above_resting(table):
    X, y = table()
    fusion = with_published(weight=0.5)
    state = fusion.fit(without_picture(X), y)
    rows = np.array([[1, 1, NAN, NAN], [1, 1, 0, 0], [1, 1, 0, NAN], [1, 1, 1, 0], [NAN, NAN, 1, 0]])
    words, resting, partly_unknown, fired, alone = fusion.log_odds(state, rows)
    assert (resting, partly_unknown, fired, alone) == pytest.approx((words, words, words + 0.5 * 2, 0.5))
    assert fusion.shares(state, rows)["published"][:4] == pytest.approx([NAN, 0, 0, 1], nan_ok=True)
    assert "published: published weights, with its evidence weighted 0.5" in fusion.describe(state, list("abcd"))


@pytest.mark.parametrize(("resting", "shift"), [(-1.0, 1.5), ([0.5, 1.0], 0.0)])
def test_stated_resting_log_odds(table, resting, shift):
    X, y = table()
    fusion = with_published(resting=resting)
    words, both = fusion.log_odds(fusion.fit(without_picture(X), y), np.array([[1, 1, NAN, NAN], [1, 1, 1, 0]]))
    assert both - words == pytest.approx(shift)


def test_a_branch_that_overlaps_replaces_part_of_the_learned_evidence_only_where_it_is_present(table):
    X, y = table()
    fusion, rows = with_published(overlap=0.25), np.array([[1, 1, NAN, NAN], [1, 1, 0, 0]])
    state = fusion.fit(without_picture(X), y)
    (words, both), prior = fusion.log_odds(state, rows), np.log(y.mean() / (1 - y.mean()))
    assert words == pytest.approx(with_published().log_odds(state, rows)[0])
    assert both - prior == pytest.approx(0.75 * (words - prior), abs=0.01)


def test_published_branches_are_weighted_together_but_not_alone():
    branches = {name: early([column], {"maxent": {"weights": [1.0]}}) for column, name in enumerate("ab")}
    fusion = Late(LateSettings(stated={"a": {"weight": 0.25}}), branches)
    assert fusion.log_odds(fusion.given(), np.array([[1, 1], [1, NAN]])) == pytest.approx([-1 + 0.5 + 2, 1])


def test_published_weights_are_learned_where_training_has_their_columns(table):
    X, y = table()
    X[:, 2:] = X[:, 2:] > 0
    fusion = with_published()
    assert fusion.log_odds(fusion.given(), np.array([[0, 0, 1.0, 0]])) == pytest.approx([0.5])
    fired, quiet = fusion.log_odds(fusion.fit(X, y), np.array([[0, 0, 1.0, 1], [0, 0, 0, 0]]))
    assert fired < quiet  # in this table they mark the negatives


def test_ranking_without_labels():
    scores = np.array([[3.0, 10], [2, 30], [1, NAN], [NAN, NAN]])
    fused = fuse_scores(scores, combiner=create("reciprocal_rank", k=0, absent="last"), normalisation="none")
    assert_allclose(fused, [(1 + 1 / 2) / 2, (1 / 2 + 1) / 2, 1 / 3 / 2, NAN])
    assert list(np.argsort(fuse_scores(scores[:3], combiner=create("weighted", weights=[1, 5])))) == [2, 0, 1]


def test_predicting_imports_neither_scikit_learn_nor_scipy(table, tmp_path):
    X, y = table(60)
    branches = {name: early(classifier=name, binarizer="entropy", transforms=["pca"]) for name in CLASSIFIERS}
    fusion = Late(LateSettings(), branches)
    (tmp_path / "fitted").write_bytes(pickle.dumps((fusion, fusion.fit(X, y), X)))
    script = (
        "import pickle, sys; fusion, state, X = pickle.load(open('fitted', 'rb')); fusion.log_odds(state, X);"
        "print(*{'sklearn', 'scipy', 'av', 'cv2', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b""


def test_published_weights_are_kept_where_training_has_few_of_their_columns(table):
    X, y = table()
    published = early([1, 2, 3], {"maxent": {"weights": [1.0, 0.5, 0.2]}})
    fusion = Late(LateSettings(), {"words": early([0]), "published": published})
    state = fusion.fit(np.where([True, True, False, False], X[:, :4], NAN), y)
    assert (list(state["learned"]), list(state["given"])) == (["words"], ["published"])
