import numpy as np
import pytest
import pytrec_eval
import segeval
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from sklearn import metrics

from cuefuse import CuefuseError, Scores, Segment, Segments
from cuefuse.evaluation.bootstrap import bootstrap_interval, f1_interval
from cuefuse.evaluation.boundaries import boundary_counts, candidate_counts, match_times, window_errors
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.ranking import average_precision, curves, precision_at
from cuefuse.evaluation.scoring import Scored, score_segments
from cuefuse.evaluation.spans import second_counts, span_counts
from cuefuse.fusion.early import Early
from cuefuse.fusion.late import Late
from cuefuse.fusion.settings import EarlySettings, LateSettings

judged = st.lists(st.tuples(st.booleans(), st.integers(-4, 4)), max_size=30).map(
    lambda rows: np.array([*rows, (True, 0), (False, 1)]).T
)
times = st.lists(st.integers(0, 60), max_size=12)
cuts = st.sets(st.integers(1, 59), min_size=1, max_size=12).map(lambda cuts: [0, *sorted(cuts), 60])


def cut_at(edges, labels=None):
    labels = labels or ["story"] * (len(edges) - 1)
    return Segments(map(Segment, edges[:-1], edges[1:], labels))


def spans(*rows):
    return Segments(Segment(*row) for row in rows)


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        ([1, 0, 1, 1, 0, 0, 0], 29 / 36),
        ([1] * 10 + [0] * 10, 1),
        ([0, 1] * 10, 0.5),
        ([0] * 10 + [1] * 10, 0.331229),
    ],
)
def test_average_precision_of_known_rankings(ranking, expected):
    assert average_precision(ranking) == pytest.approx(expected, abs=1e-6)


@given(judged)
def test_rates_and_curves_agree_with_scikit_learn(rows):
    truth, scores = rows
    counts = Counts.of(truth, scores > 0)
    dismissals, false_alarms, misses, hits = metrics.confusion_matrix(truth, scores > 0).ravel()
    assert counts == Counts(hits, misses, false_alarms, dismissals)
    assert counts.fallout == pytest.approx(false_alarms / (false_alarms + dismissals))
    expected = metrics.precision_recall_fscore_support(truth, scores > 0, average="binary", zero_division=0)
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx(expected[:3])

    found = curves(truth, scores)
    fallout, recall, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    assert found.fallout == pytest.approx(fallout[1:]) and found.recall == pytest.approx(recall[1:])
    assert found.precision == pytest.approx(metrics.precision_recall_curve(truth, scores)[0][-2::-1])
    assert found.roc_area == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert found.average_precision == pytest.approx(metrics.average_precision_score(truth, scores))


@given(st.lists(st.booleans(), min_size=1, max_size=20), st.integers(1, 3))
def test_rankings_agree_with_trec_eval(ranking, unretrieved):
    relevance = {f"d{rank}": int(flag) for rank, flag in enumerate(ranking + [True] * unretrieved)}
    run = {f"d{rank}": -float(rank) for rank in range(len(ranking))}
    expected = pytrec_eval.RelevanceEvaluator({"q": relevance}, {"map", "P.10"}).evaluate({"q": run})["q"]
    assert average_precision(ranking, total=sum(relevance.values())) == pytest.approx(expected["map"])
    assert precision_at(ranking, 10) == pytest.approx(expected["P_10"])


def test_an_item_without_a_score_ranks_last():
    assert average_precision([1, 0], [np.nan, -np.inf]) == 0.5


@given(cuts, cuts)
def test_pk_and_window_diff_agree_with_segeval(truth, found):
    masses = np.diff(found).tolist(), np.diff(truth).tolist()
    expected = float(segeval.pk(*masses)), float(segeval.window_diff(*masses))
    assert window_errors(cut_at(truth), cut_at(found)) == pytest.approx(expected)


@given(times, times)
def test_one_to_one_matching_is_the_largest(truth, found):
    reach = np.abs(np.subtract.outer(truth, found)) <= 3
    largest = (maximum_bipartite_matching(csr_array(reach)) >= 0).sum()
    assert match_times(truth, found, tolerance=3) == Counts(largest, len(truth) - largest, len(found) - largest)


def test_trecvid_forgives_a_second_find_of_one_boundary():
    truth, found = [10, 50], [8, 12, 30]
    strict, lenient = (match_times(truth, found, tolerance=5, matching=rule) for rule in ("one-to-one", "trecvid"))
    assert (strict.precision, strict.recall) == pytest.approx((1 / 3, 1 / 2))
    assert (lenient.precision, lenient.recall, lenient.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))


def test_the_tolerance_includes_its_end():
    assert match_times([3.3], [8.3], tolerance=5).hits == 1


def test_story_boundaries_leave_out_commercials_and_their_edges():
    truth = cut_at([0, 30, 60, 90, 120], ["story", "story", "commercial", "story"])
    found = cut_at([0, 31, 45, 57, 75, 120])
    assert boundary_counts(truth, found, tolerance=5) == Counts(2, 1, 2)
    assert boundary_counts(truth, found, tolerance=5, stories=True) == Counts(1, 0, 1)


def test_unknown_stretches_are_left_out_of_every_measure():
    truth = cut_at([0, 40, 80, 200], ["story", "commercial", "unknown"])
    found = cut_at([0, 40, 130, 150, 170, 200], ["story", "commercial", "story", "commercial", "story"])
    assert boundary_counts(truth, found, tolerance=5) == Counts(1, 0, 0)
    assert span_counts(truth, found, "commercial") == Counts(1, 0, 0)
    assert second_counts(truth, found, "commercial") == Counts(40, 0, 0)
    assert window_errors(truth, found) == (0, 0)
    assert candidate_counts(truth, [42], tolerance=5).recall == 1


def test_spans_match_by_half_their_union_and_touching_ones_count_once():
    truth = spans((0, 10, "ad"), (10, 20, "ad"), (50, 60, "ad"), (90, 100, "ad"))
    found = spans((10, 20, "ad"), (56, 70, "ad"), (90, 100, "song"))
    assert span_counts(truth, found, "ad") == Counts(1, 2, 1)
    assert second_counts(truth, found, "ad") == Counts(14, 26, 10)


def test_bootstrap_intervals_cover_the_truth_and_narrow_with_data():
    values = np.random.default_rng(0).normal(size=400)
    low, high = bootstrap_interval(values)
    assert low < 0 < high and high - low == pytest.approx(2 * 1.96 / 20, rel=0.15)
    assert f1_interval([Counts(3, 1, 1)] * 4) == pytest.approx((0.75, 0.75))
    assert f1_interval([Counts(3, 1, 1)]) is None


def test_a_report_pools_counts_and_shows_itself():
    truth = cut_at([0, 30, 60, 90], ["story", "<b>", "story"])
    candidates = np.array([10.0, 29, 32, 45])
    scores = Scores(candidates, candidates, np.array([[-3.0], [2], [-4], [-1]]))
    report = score_segments([Scored(truth, cut_at([0, 29, 90]), scores), Scored(truth, truth)])
    assert report["boundaries"] == Counts(3, 1, 0)
    figures = report.to_dict()
    assert (figures["f1"], figures["measures"]["<b> seconds"]["recall"]) == (0.857, 0.5)
    assert (figures["candidate_recall"], figures["average_precision"]) == (0.5, 0.75)
    assert report.to_frame().set_index("measure").loc["stories", "misses"] == 1
    assert "0.857" in repr(report) and "&lt;b&gt; spans" in report._repr_html_()
    with pytest.raises(CuefuseError, match="nothing to score"):
        score_segments([Scored(cut_at([0, 9], ["unknown"]), truth)])


def test_warns_under_ten_samples_a_class_for_each_dimension():
    assert not Early(EarlySettings(), range(5), ["sound"] * 5).warnings({"no": 900, "yes": 3})
    five = Early(EarlySettings(classifier="lda"), range(5), ["sound"] * 5)
    fusion = Late(LateSettings(), {"a": five, "b": Early(EarlySettings(), [5], ["words"])})
    assert not fusion.warnings({"no": 900, "yes": 50})
    assert "'yes' has 49 samples for 5 dimensions" in fusion.warnings({"no": 900, "yes": 49})[0]
