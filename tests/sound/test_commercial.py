from types import SimpleNamespace

import numpy as np
import pytest

import cuefuse
from cuefuse import Series, Spans, Text, Tracks
from cuefuse.config.format1.steps import migrated
from cuefuse.demo import BULLETIN
from cuefuse_plugins.together.breaks import Breaks
from cuefuse_plugins.together.commercial_signs import CommercialSigns
from cuefuse_plugins.together.novelty import PictureNovelty
from tests.sound.sounds import edges

BED = Spans([100], [160], labels=["speech over music"])
SAID = Series([0, 50, 101, 130, 159, 200], [-3, -3, 2, 2, -3, -3], ["commercial"])


def found(model=None, proof=False, **tracks):
    """The tracks that `news` derives, with `label_odds` given as `said`."""
    tracks = Tracks(tracks, duration=300)
    tracks = tracks.plus(CommercialSigns().extract(SimpleNamespace(tracks=tracks)))
    tracks = (model or cuefuse.Pipeline.load("news").model).tracks(tracks, ["sign_odds"])
    return Breaks(signs="sign_odds", words="said", reads="reads", proof=proof).apply({}, tracks)


def test_on_captions_alone_the_words_pass_through():
    tracks = found(said=SAID)
    assert tracks["commercial_odds"] == SAID
    assert edges(tracks["commercial"]).tolist() == [[101, 159]]


def test_with_no_evidence_it_is_absent_not_empty():
    assert found() == {}


def test_black_frames_a_spot_apart_make_a_break_and_give_its_edges():
    black = Spans([99.8, 129.8, 159.8], [100.2, 130.2, 160.2])
    assert edges(found(black=black)["commercial"]) == pytest.approx(np.array([[100, 160]]))


def test_black_within_a_spot_does_not_hide_its_length():
    tracks = Tracks(
        {"silence": Spans([99.8, 129.8], [100.2, 130.2]), "black": Spans([104, 111], [105, 112])}, duration=300
    )
    signs = CommercialSigns().extract(SimpleNamespace(tracks=tracks))["commercial_signs"]
    assert signs.starts[signs.column("spot_lengths") == 1][[0, -1]].tolist() == [100.5, 129.5]


def test_no_single_weak_sign_makes_a_break():
    cuts = np.r_[0, np.arange(100.0, 161)]
    unbedded = Spans([], [])
    assert not len(found(shots=Spans(cuts, np.r_[cuts[1:], 300]), music=unbedded)["commercial"])
    assert not len(found(music=Spans([0], [300], labels=["music"]))["commercial"])


def test_the_words_can_overrule_a_music_bed():
    assert len(found(music=BED)["commercial"]) == 1
    news = Series(np.arange(0, 300, 5), np.full(60, -8), ["commercial"])
    assert not len(found(music=BED, said=news)["commercial"])


@pytest.mark.parametrize("cue", ["[MUSIC PLAYING]", "(upbeat music) (applause)", "♪ ♪", "* Musik *", "MUSIC] [CHEERS"])
def test_captions_that_only_describe_sounds_overrule_nothing(cue):
    starts = np.arange(0, 300, 5)
    news = Series(starts, np.full(60, -8), ["commercial"])
    for text, breaks in ((cue, 1), (f"{cue}] The council met today.", 0)):
        sentences = Text(starts, starts + 5, [text if 90 <= start < 160 else "Good evening." for start in starts])
        assert len(found(music=BED, said=news, sentences=sentences)["commercial"]) == breaks
        assert found(said=news, sentences=sentences)["commercial_odds"] == news


def test_music_is_no_commercial_however_many_signs_it_shares_with_one():
    cuts = np.r_[0, np.arange(100.0, 161)]
    video = {"music": BED, "shots": Spans(cuts, np.r_[cuts[1:], 300]), "repeats": Spans([100], [160])}
    album = {"music": Spans([100], [160], labels=["music"]), "silence": Spans([99.8, 129.8, 159.8], [100, 130, 160])}
    for music in (video, album):
        assert len(found(**music)["commercial"]) == 1
        assert not len(found(proof=True, **music)["commercial"])
    assert len(found(proof=True, said=SAID, **video)["commercial"]) == 1
    assert all(cuefuse.Pipeline.load(name).spec.learners["breaks"].proof for name in ("news", "hsu2003"))


def test_a_sure_sponsor_read_counts_though_it_is_unlike_a_spot():
    times = np.arange(0, 300, 5)
    reads = Series(times, np.select([times < 50, times < 100, times < 150], [1, -6, 6], -6), ["commercial"])
    tracks = found(said=Series(times, np.full(60, -8), ["commercial"]), reads=reads)
    assert edges(tracks["commercial"]).tolist() == [[100, 150]]


def test_a_model_of_format_1_keeps_the_weights_that_it_learned():
    pipeline = {"learners": {"ads": {"use": "commercial", "words": None, "familiar": None, "cost": 10.0}}}
    state = {"learners": {"ads": {"weights": {"music": -4.0, "no_logo": 0.5, "offset": 0.4}}}}
    pipeline, state = migrated(pipeline, state, name="old")
    model = cuefuse.Model(cuefuse.Pipeline(**pipeline), state)
    odds = found(model, music=BED, logo=Spans([0], [100]))["commercial_odds"].values[[50, 130], 0]
    assert odds == pytest.approx([-1 - 4 * -0.25 - 0.5, -1 - 4 * 0.75 + 0.5])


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
