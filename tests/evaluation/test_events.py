from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Controls, Example, Scores, Segment, Segments, Tracks
from cuefuse_plugins.decoders.events import Events


def seconds(*columns, starts=None):
    """Scores of one-second candidates, a column for each of the labels a, b, ..."""
    starts = np.arange(len(columns[0]), dtype=float) if starts is None else np.array(starts, dtype=float)
    return Scores(starts, starts + 1, np.array(columns, dtype=float).T, tuple("ab"[: len(columns)]))


def decoded(scores, *, state=None, decoder=None, **controls):
    found = (decoder or Events()).decode(state or {}, scores, Tracks({}, duration=100), Controls(**controls))
    return [(event.start, event.end, event.label) for event in found]


def test_labels_overlap_a_weak_moment_is_bridged_and_a_stray_one_dropped():
    scores = seconds([3, 3, -1, np.nan, 3, -5, 1, -5], [-5, 4, 4, -5, -5, -5, -5, -5])
    assert decoded(scores) == [(0, 5, "a"), (1, 3, "b")]
    assert decoded(scores, count=1) == [(1, 3, "b")]
    assert decoded(scores, shortest=3) == [(0, 5, "a")]
    assert (6, 7, "a") in decoded(scores, detail=1.5)


def test_an_event_ends_at_a_long_gap_between_candidates():
    assert decoded(seconds([4, 4, 4], starts=[0, 3, 30])) == [(0, 4, "a"), (30, 31, "a")]
    assert decoded(seconds([])) == decoded(seconds([np.nan, np.nan])) == []


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=8), st.integers(0, 4))
def test_the_events_are_the_best_possible(log_odds, cost):
    def worth(inside):
        return np.dot(inside, log_odds) - cost * (np.diff(inside, prepend=0) == 1).sum()

    events = decoded(seconds(log_odds), decoder=Events(cost=cost))
    inside = [int(any(start <= time < end for start, end, _ in events)) for time in range(len(log_odds))]
    assert worth(inside) == max(map(worth, product((0, 1), repeat=len(log_odds))))


def test_the_threshold_is_learned_for_each_label():
    scores = seconds([-0.5] * 4 + [-4] * 4, [5] * 4 + [0.5] * 4)
    labels = Segments([Segment(0, 4, "a"), Segment(0, 4, "b")])
    state = Events().fit([Example("one", "one", Tracks({}, duration=8), labels, scores)])
    assert decoded(scores, state=state) == [(0, 4, "a"), (0, 4, "b")] != decoded(scores)


def test_labels_that_never_overlapped_in_training_never_do():
    scores = seconds([3, 3, 3, 1, 1, -5], [-5, 1, 1, 4, 4, 4])

    def after(*labels, **settings):
        example = Example("one", "one", Tracks({}, duration=6), Segments(labels), scores)
        decoder = Events(threshold=0, cost=0, **settings)
        return decoded(scores, state=decoder.fit([example]), decoder=decoder)

    apart, together = (Segment(0, 3, "a"), Segment(3, 6, "b")), (Segment(0, 5, "a"), Segment(1, 6, "b"))
    assert after(*apart) == after(*together, exclusive=True) == [(0, 3, "a"), (3, 6, "b")]
    assert after(*together) == after(*apart, exclusive=False) == [(0, 5, "a"), (1, 6, "b")]


@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4), st.integers(1, 3)), min_size=2, max_size=9))
def test_exclusive_events_never_overlap_even_where_candidates_do(rows):
    starts, rows = np.arange(len(rows), dtype=float), np.array(rows, dtype=float)
    events = decoded(Scores(starts, starts + rows[:, 2], rows[:, :2], ("a", "b")), decoder=Events(exclusive=True))
    assert all(before[1] <= after[0] for before, after in pairwise(sorted(events)))
