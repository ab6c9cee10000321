import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import CuefuseError, Example, Segment, Segments, Series, Tracks
from cuefuse_plugins.audio.fingerprint import STEP
from cuefuse_plugins.audio.matching import matches
from cuefuse_plugins.audio.repeats import Familiar
from tests.sound.sounds import edges, recording, spoken, tune
from tests.synthetic import silence


def codes(seconds, seed):
    return np.random.default_rng(seed).integers(0, 1 << 24, round(seconds / STEP)).astype(np.int32)


def example(name, *parts, labels=()):
    joined = np.concatenate(parts)
    tracks = {"fingerprint": Series(np.arange(len(joined)) * STEP, joined)}
    return Example(name, name, Tracks(tracks, duration=len(joined) * STEP), Segments(labels))


def test_a_jingle_labelled_once_is_found_everywhere(tmp_path, cli):
    (tmp_path / "labelled").mkdir()
    marked = recording(tmp_path / "labelled", spoken(0, 5), tune(3), spoken(5, 10), name="monday.wav")
    marked.with_suffix(".chapters.csv").write_text("start,end,label\n4.9,8.1,sting\n")
    talked_over = tune(3) + spoken(31, 34) / 3
    parts = [spoken(12, 16.016), tune(3) / 10, spoken(20, 24), tune(3, seed=1), silence(1), talked_over, spoken(40, 42)]
    later = recording(tmp_path, *parts, name="tuesday.mp3")
    assert cli("train", marked.parent, "-p", "jingle", "-o", tmp_path / "sting.cuefuse").status == 0
    marked.unlink()
    found = cuefuse.Model.load(tmp_path / "sting.cuefuse").segment(later)
    assert [segment.label for segment in found] == ["sting", "sting"]
    assert [segment.start for segment in found] == pytest.approx([3.92, 14.92], abs=0.1)


@pytest.mark.parametrize("row", ["1,1.2,sting", "3.5,5.5,sting"], ids=["too short", "silent"])
def test_a_span_with_too_little_sound_is_refused(tmp_path, row):
    recording(tmp_path, tune(3), silence(3)).with_suffix(".chapters.csv").write_text(f"start,end,label\n{row}\n")
    with pytest.raises(CuefuseError, match="cannot be learned as a jingle"):
        cuefuse.Pipeline.load("jingle").fit(cuefuse.Dataset(tmp_path))


def test_a_repeat_is_found_through_mp3_and_silence_is_no_repeat(tmp_path):
    spot = spoken(60, 66)
    parts = [silence(3), spoken(0, 5), spot, spoken(12, 17.015), spot / 4, spoken(30, 34), silence(3)]
    repeats = cuefuse.extract(recording(tmp_path, *parts, name="show.mp3"), "repeats")
    assert edges(repeats) == pytest.approx(np.array([[8, 14], [19, 25]]), abs=0.3)


@given(st.integers(0, 500), st.integers(0, 500), st.integers(70, 700))
def test_a_shared_stretch_is_found_wherever_it_lies(here, there, length):
    query, known = codes(40, 1), codes(40, 2)
    query[here : here + length] = known[there : there + length]
    [found] = matches(query, known, shortest=2)
    assert found == pytest.approx((here, there, length), abs=3)


def test_a_sound_on_a_loop_is_matched_a_bounded_number_of_times():
    found = list(matches(np.tile(codes(3, 0), 1200), shortest=2))
    assert 0 < len(found) <= 4
    assert max(length for *_, length in found) * STEP > 3590


def test_what_recurs_across_recordings_or_was_a_commercial_is_remembered():
    theme, spot, once = codes(8, 1), codes(16, 2), codes(24, 3)
    examples = [
        example("monday", theme, once),
        example("tuesday", spot, codes(8, 4), theme, labels=[Segment(0, 16, "commercial")]),
        example("wednesday", theme, codes(8, 5)),
    ]
    state = Familiar().fit(examples)
    assert len(state["codes"]) * STEP < 30
    found = Familiar().apply(state, example("thursday", spot, once, theme).tracks)["familiar"]
    assert edges(found) == pytest.approx(np.array([[0, 16], [40, 48]]), abs=0.2)


def test_a_rerun_programme_is_not_remembered():
    programme = codes(600, 1)
    state = Familiar().fit([example("first", programme), example("again", programme)])
    assert not len(Familiar().apply(state, example("third", programme[:3000]).tracks)["familiar"])
