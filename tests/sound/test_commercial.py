from types import SimpleNamespace

import numpy as np
import pytest

import cuefuse
from cuefuse import Example, Segment, Segments, Series, Spans, Tracks
from cuefuse.demo import BULLETIN
from cuefuse_plugins.together.commercial import Commercial
from cuefuse_plugins.together.novelty import PictureNovelty
from tests.sound.sounds import edges

LABELS = Segments([Segment(0, 100), Segment(100, 160, "commercial"), Segment(160, 300)])
BED = Spans([100], [160], labels=["speech over music"])
SAID = Series([0, 50, 101, 130, 159, 200], [-3, -3, 2, 2, -3, -3], ["commercial"])


def found(plugin=None, state=None, **tracks):
    return (plugin or Commercial()).apply(state or {}, Tracks(tracks, duration=300))


def test_on_captions_alone_the_words_pass_through():
    tracks = found(Commercial(words="said"), said=SAID)
    assert tracks["commercial_odds"] == SAID
    assert edges(tracks["commercial"]).tolist() == [[101, 159]]


def test_with_no_evidence_it_is_absent_not_empty():
    assert found() == {}


def test_black_frames_a_spot_apart_make_a_break_and_give_its_edges():
    black = Spans([99.8, 129.8, 159.8], [100.2, 130.2, 160.2])
    assert edges(found(black=black)["commercial"]) == pytest.approx(np.array([[100, 160]]))


def test_no_single_weak_sign_makes_a_break():
    cuts = np.r_[0, np.arange(100.0, 161)]
    unbedded = Spans([], [])
    assert not len(found(shots=Spans(cuts, np.r_[cuts[1:], 300]), music=unbedded)["commercial"])
    assert not len(found(music=Spans([0], [300], labels=["music"]))["commercial"])


def test_the_words_can_overrule_a_music_bed():
    assert len(found(music=BED)["commercial"]) == 1
    news = Series(np.arange(0, 300, 5), np.full(60, -8), ["commercial"])
    assert not len(found(Commercial(words="said"), music=BED, said=news)["commercial"])


def test_it_learns_a_station_whose_news_has_the_music():
    beds = Spans([0, 160], [100, 300], labels=["speech over music"] * 2)
    examples = [Example(str(n), str(n), Tracks({"music": beds}, duration=300), LABELS) for n in range(8)]
    state = Commercial().fit(examples)
    assert edges(found(state=state, music=beds)["commercial"]) == pytest.approx(np.array([[100, 160]]), abs=3)
    assert state["weights"]["black_frames"] == 1.2


def test_labels_that_name_no_commercial_teach_nothing():
    assert (
        Commercial().fit([Example("a", "a", Tracks({"music": BED}, duration=300), Segments([Segment(0, 300)]))]) == {}
    )


def test_hsu2003_gives_the_published_probabilities():
    model = cuefuse.Pipeline.load("hsu2003").model
    rows = np.array([[0] * 10, [1, 1, 0, 1, 0, 0, 0, 0, 1, 0]], np.float32)
    odds = model.layout.fusion.log_odds(model.state["fusion"]["boundary"], rows)
    assert 1 / (1 + np.exp(-odds)) == pytest.approx([0.0227, 0.8487], abs=1e-4)


def test_hsu2003_segments_the_bulletin_without_words():
    analysis = cuefuse.Pipeline.load("hsu2003").model.analyse(BULLETIN)
    assert not {"words", "captions"} & set(analysis.tracks)
    starts = np.array([segment.start for segment in analysis.segments])
    assert all(np.abs(starts - join).min() < 1.5 for join in (29.4, 55.44, 86.64, 109.64))
    assert analysis.segments.intervals("commercial") == pytest.approx(np.array([[55.44, 86.64]]), abs=1.5)


def test_novelty_peaks_where_the_look_changes_whatever_the_shots_last():
    looks = Series([0, 5, 50, 52, 80], [[1, 0], [1, 0], [0, 1], [0, 1], [np.nan, np.nan]])
    inputs = SimpleNamespace(tracks=Tracks({"colours": looks, "texture": looks}, duration=100))
    novelty = PictureNovelty().extract(inputs)["picture_novelty"]
    assert novelty.starts[novelty.values.argmax()] == 50
    assert novelty.between(10, 40).values == pytest.approx(0, abs=1e-6)
