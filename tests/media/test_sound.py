import tracemalloc

import av
import numpy as np
import pytest
from av.stream import Disposition
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import CuefuseError, Sound, intervals
from cuefuse.io.media.file import Media
from tests.media.reading import heard
from tests.synthetic import RATE, encoded_sound, noise, silence, tone, write_sound


def test_blocks_follow_one_another_at_the_rate_asked_for(tmp_path):
    path = write_sound(tmp_path / "a.wav", tone(25, rate=44_100), rate=44_100)
    blocks = [block for (block,) in Media(path).stream([Sound()])]
    assert [(block.start, block.end) for block in blocks] == [(0, 10), (10, 20), (20, 25)]
    assert blocks[1].samples == pytest.approx(tone(25)[10 * RATE : 20 * RATE], abs=0.002)


@pytest.fixture(scope="module")
def hiss(tmp_path_factory):
    return write_sound(tmp_path_factory.mktemp("sound") / "hiss.wav", noise(25))


@given(st.lists(st.tuples(st.integers(0, 280), st.integers(1, 150)), min_size=1, max_size=4))
def test_spans_are_slices_of_the_whole(hiss, tenths):
    spans = np.array([(start, start + length) for start, length in [(3, 1), *tenths]]) / 10
    whole = heard(hiss)
    slices = [whole[round(start * RATE) : round(end * RATE)] for start, end in intervals.union(*spans.T)]
    assert np.array_equal(heard(hiss, over=spans), np.concatenate(slices))


VOICE, NOTHING = tone(2), silence(2)


@pytest.mark.parametrize(
    "channels",
    [[VOICE, VOICE], [NOTHING, VOICE], [VOICE, -VOICE], [NOTHING, NOTHING, VOICE, tone(2, 50), NOTHING, NOTHING]],
    ids=["both", "dead", "inverted", "centre of 5.1"],
)
def test_a_voice_comes_through_any_channels_at_its_level(tmp_path, channels):
    assert np.abs(heard(write_sound(tmp_path / "a.wav", np.array(channels)))) == pytest.approx(np.abs(VOICE), abs=0.001)


def test_a_very_quiet_voice_is_not_rounded_away(tmp_path):
    path = write_sound(tmp_path / "a.wav", tone(1, level=1e-5), sound_codec="pcm_s32le")
    assert heard(path) == pytest.approx(tone(1, level=1e-5), abs=1e-7)


def test_the_default_track_is_heard_unless_another_is_named(tmp_path):
    def second_track(container):
        track = container.add_stream("flac", rate=RATE, layout="mono")
        track.disposition = Disposition.default
        return encoded_sound(track, tone(1))

    path = write_sound(tmp_path / "a.mka", silence(1), prepare=second_track)
    assert heard(path).std() > 0.1
    assert heard(path, sound_track=0).std() < 0.001
    with pytest.raises(CuefuseError, match=r"a\.mka: has no sound track 2"):
        heard(path, sound_track=2)


def test_memory_does_not_grow_with_length_or_with_a_gap(tmp_path):
    with av.open(tmp_path / "a.mka", "w") as container:
        track = container.add_stream("pcm_s16le", rate=RATE, layout="mono")
        for start in [*range(0, 600, 10), 5 * 3600]:
            container.mux(encoded_sound(track, tone(10), start=start, flush=False))
    tracemalloc.start()
    ends = [block.end for (block,) in Media(tmp_path / "a.mka").stream([Sound()])]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ends[-1] == 5 * 3600 + 10
    assert peak < 10 * 2**20
