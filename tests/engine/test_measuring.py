import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from cuefuse import Points, Segment, Segments, Series, Spans, Tracks, boundary_targets, span_targets
from cuefuse.features.candidates import Candidates
from cuefuse.features.measuring import measure
from cuefuse.features.predicates import Column

NAN = float("nan")
column = TypeAdapter(Column).validate_python


def at(times, given, **tracks):
    return measure(column(given), Tracks(tracks, duration=100), Spans(times, times)).tolist()


rows = st.lists(st.tuples(st.integers(0, 80), st.integers(1, 15), st.integers(-5, 5)), max_size=12).map(sorted)


@given(rows=rows, early=st.integers(-10, 10), length=st.integers(1, 10))
def test_measures_of_spans_agree_with_counting_by_hand(rows, early, length):
    track = Spans([s for s, _, _ in rows], [s + n for s, n, _ in rows], [v for *_, v in rows])
    times = list(range(10, 80, 7))
    by_hand = {name: [] for name in ("present", "count", "ends", "share", "longest", "max", "mean")}
    for time in times:
        first, last = time + early, time + early + length
        inside = [(s, n, v) for s, n, v in rows if s < last and s + n > first]
        by_hand["present"].append(bool(inside))
        by_hand["count"].append(sum(first <= s < last for s, _, _ in rows))
        by_hand["ends"].append(any(first <= s + n < last for s, n, _ in rows))
        by_hand["share"].append(np.mean([any(s <= t < s + n for s, n, _ in rows) for t in range(first, last)]))
        by_hand["longest"].append(max((n for _, n, _ in inside), default=0))
        by_hand["max"].append(max((v for *_, v in inside), default=0))
        by_hand["mean"].append(np.mean([v for *_, v in inside] or [0]))
    for name, expected in by_hand.items():
        asked = {"track": "t", "measure": name, "window": [early, early + length]}
        assert at(times, asked, t=track) == pytest.approx(list(map(float, expected)), abs=1e-4), name


@pytest.mark.parametrize(
    ("name", "window", "expected"),
    [
        ("mean", {"before": 4}, 7.5),
        ("max", {"after": 3}, 12),
        ("min", {"around": 2}, 8),
        ("std", {"after": 2}, 0.5),
        ("change", {"around": 2}, 2),
        ("value", {}, 10),
    ],
)
def test_measures_of_a_series(name, window, expected):
    ramp = Series(np.arange(100), np.arange(100))
    assert at([10], {"track": "t", "measure": name, "window": window}, t=ramp) == pytest.approx([expected])


def test_absent_and_unexamined_are_unknown_but_empty_is_false():
    asked = {"track": "t", "window": {"around": 2}}
    assert at([10, 50], asked) == pytest.approx([NAN, NAN], nan_ok=True)
    assert at([10, 50], asked, t=Points([], examined=[[0, 20]])) == pytest.approx([0, NAN], nan_ok=True)


def test_combinations_follow_three_valued_logic():
    yes, unknown = {"track": "t", "window": {"around": 1}}, {"track": "absent"}
    found = [at([10, 50], {way: [yes, unknown]}, t=Points([10])) for way in ("all", "any", "none")]
    np.testing.assert_array_equal(found, [[NAN, 0], [1, NAN], [0, NAN]])


def test_rows_can_be_picked_and_the_predicate_prints_as_a_sentence():
    asked = {"track": "long_pauses", "window": {"around": 2.5}, "longer_than": 0.5, "value_above": 1, "outside": "ads"}
    pauses = Spans([10, 30, 50, 70], [11, 30.2, 51, 71], [2, 2, 0.5, 2])
    assert at([10, 30, 50, 70], asked, long_pauses=pauses, ads=Spans([60], [90])) == [1, 0, 0, 0]
    assert column(asked).sentence() == (
        "there is a stretch of long pauses longer than 0.5 s with a value over 1 outside any ads "
        "within 2.5 s of the candidate"
    )


def test_candidates_of_earlier_tracks_win_a_merge():
    tracks = Tracks({"cuts": Points([0, 10, 40]), "pauses": Spans([9, 20], [10.5, 21])}, duration=40)
    assert Candidates(starts=["cuts", "absent"], ends=["pauses"]).find(tracks).starts.tolist() == [10, 21]


def test_the_nearest_candidate_is_positive_and_neighbours_and_unknowns_are_left_out():
    labels = Segments([Segment(0, 20), Segment(20, 60), Segment(60, 100, "unknown")])
    times = np.array([5.0, 17, 21, 40, 59, 80])
    assert boundary_targets(times, labels, tolerance=5).tolist() == [0, -1, 1, 0, -1, -1]


def test_a_span_is_a_labels_when_mostly_covered_or_when_it_holds_a_short_one():
    labels = Segments([Segment(8, 22, "clap"), Segment(41, 41.5, "clap"), Segment(55, 60, "unknown")])
    starts = np.arange(0.0, 60, 10)
    assert span_targets(starts, starts + 10, labels, "clap").tolist() == [-1, 1, -1, 0, 1, -1]
