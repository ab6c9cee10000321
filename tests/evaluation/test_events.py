from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import Controls, Example, Scores, Segment, Segments, Tracks
from cuefuse_plugins.decoders.events import Events
from tests.synthetic import noise, tone, write_sound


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


@pytest.fixture
def clip_folder(tmp_path):
    for number in range(6):
        write_sound(tmp_path / f"hiss{number}.wav", noise(2, seed=number, level=0.05 + 0.02 * number))
        write_sound(tmp_path / f"beep{number}.wav", tone(2, 400 + 50 * number))
    rows = [f"{label}{number},{label}" for label in ("hiss", "beep") for number in range(6)]
    (tmp_path / "index.csv").write_text("\n".join(["id,label", *rows]))
    return tmp_path


def test_whole_clips_are_labelled(clip_folder):
    overrides = {"candidates": {"windows": None, "whole": True}}
    report = cuefuse.evaluate(
        clip_folder, pipeline="events", overrides=overrides, folds=2, workers=cuefuse.Workers(jobs=1)
    )
    assert report.main == ["beep spans", "hiss spans"] and report.f1 == 1
