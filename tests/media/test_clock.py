import logging
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse.io.media.clock import Clock
from cuefuse.io.media.file import Media
from tests.media.reading import heard, number_of, numbered, onsets, seen
from tests.synthetic import RATE, noise, shot, silence, tone, write_sound, write_video


def beep_at_one_second(seconds=3, rate=RATE):
    return np.r_[silence(1, rate=rate), tone(0.5, rate=rate), silence(seconds - 1.5, rate=rate)]


def capture(path, *, starts_at=0.0, width=64, rate=RATE, channels=1):
    """Three seconds of broadcast in which frame 25 and a beep come together."""
    write_video(
        path,
        numbered(75, width=width),
        sound=np.tile(beep_at_one_second(rate=rate), (channels, 1)),
        rate=rate,
        times=starts_at + np.arange(75) / 25,
        sound_start=starts_at,
        sound_codec="mp2",
    )
    return path.read_bytes()


def assert_in_step(path, captures):
    frames = seen(path)
    assert [number_of(frame) for frame in frames] == list(range(75)) * captures
    assert (np.diff([frame.time for frame in frames]) > 0).all()
    assert onsets(heard(path)) == pytest.approx([frame.time for frame in frames[25::75]], abs=0.045)
    assert Media(path).probe().duration == pytest.approx(3 * captures, abs=0.1 * captures)


@pytest.mark.parametrize("starts_at", [0, 40_000, 2**33 / 90_000 - 1.5], ids=["zero", "huge", "wrap"])
def test_a_transport_stream_starts_at_zero(tmp_path, starts_at):
    capture(tmp_path / "a.ts", starts_at=round(starts_at))
    assert_in_step(tmp_path / "a.ts", 1)


@pytest.mark.parametrize("starts", [(0, 0, 0), (5000, 10, 70_000)])
def test_joined_captures_follow_one_another(tmp_path, starts):
    (tmp_path / "joined.ts").write_bytes(b"".join(capture(tmp_path / "a.ts", starts_at=start) for start in starts))
    assert_in_step(tmp_path / "joined.ts", 3)


def test_rate_channels_and_size_may_change(tmp_path):
    parts = capture(tmp_path / "a.ts", rate=32_000) + capture(tmp_path / "b.ts", width=96, rate=48_000, channels=2)
    (tmp_path / "joined.ts").write_bytes(parts)
    assert_in_step(tmp_path / "joined.ts", 2)
    assert len({frame.pixels.shape for frame in seen(tmp_path / "joined.ts")}) == 1


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_uneven_frames_and_late_starts_keep_their_times(tmp_path, suffix):
    times = [0.5, 0.54, 0.6, 1.5, 1.52, 2.9]
    late_picture = write_video(tmp_path / f"a{suffix}", numbered(6), times=times, sound=beep_at_one_second())
    assert [frame.time for frame in seen(late_picture)] == pytest.approx(times, abs=0.002)
    late_sound = write_video(tmp_path / f"b{suffix}", numbered(75), sound=tone(1), sound_start=1.5)
    assert onsets(heard(late_sound)) == pytest.approx([1.5], abs=0.02)


def test_film_rate_does_not_drift(tmp_path):
    path = write_video(tmp_path / "a.mkv", numbered(1000, width=16, height=16), fps=Fraction(24_000, 1001))
    assert seen(path, at=np.array([100.0]))[0].time == pytest.approx(999 * 1001 / 24_000, abs=0.001)
    assert Media(path).probe().frame_rate == pytest.approx(23.976, abs=0.001)


@pytest.mark.parametrize("suffix", [".wav", ".mp3", ".m4a", ".ogg", ".flac", ".mka"])
def test_an_encoders_delay_is_not_heard(tmp_path, suffix):
    path = write_sound(tmp_path / f"a{suffix}", beep_at_one_second())
    assert onsets(heard(path)) == pytest.approx([1.0], abs=0.01)
    assert Media(path).probe().duration == pytest.approx(3, abs=0.07)


def test_damage_is_skipped_and_placed_and_the_clock_kept(tmp_path, caplog):
    sound = np.r_[noise(18, level=0.01), tone(2)]
    path = write_video(tmp_path / "a.ts", shot(1, 20, pan=1, width=64, height=48), sound=sound, sound_codec="mp2")
    last, beep = seen(path)[-1].time, onsets(heard(path))[-1]
    data = bytearray(path.read_bytes())
    middle = len(data) * 6 // 10
    data[middle : middle + 20_000] = np.random.default_rng(0).bytes(20_000)
    path.write_bytes(data)
    with caplog.at_level(logging.WARNING):
        assert seen(path)[-1].time == pytest.approx(last)
        assert onsets(heard(path))[-1] == pytest.approx(beep, abs=0.01)
    assert "a.ts: damaged near 0:1" in caplog.text


@pytest.mark.parametrize("suffix", [".mp3", ".wav", ".mka"])
def test_a_cut_off_file_is_as_long_as_what_is_left(tmp_path, suffix):
    path = write_sound(tmp_path / f"a{suffix}", noise(10))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert Media(path).probe().duration == pytest.approx(5, abs=0.4)
    assert len(heard(path)) / RATE == pytest.approx(Media(path).probe().duration, abs=0.1)


def test_a_file_that_states_no_length_has_one(tmp_path):
    path = write_sound(tmp_path / "a.webm", tone(4), prepare=lambda out: out.container_options.update(live="1"))
    with av.open(path) as container:
        assert container.duration is None
    assert Media(path).probe().duration == pytest.approx(4, abs=0.03)


@given(st.lists(st.floats(0, 90_000), min_size=1, max_size=6), st.floats(0, 0.8))
def test_streams_stay_in_step_across_any_joins(starts, lead):
    clock, last = Clock(starts[0], longest_gap=10), -1.0
    for start in starts:
        for second in range(5):
            sound = clock.offset(0, start + second, 1.0)
            assert clock.offset(1, start + second + lead, 1.0) == sound
            assert start + second + sound > last - 0.26
            last = start + second + sound
    assert last < 16 * len(starts)
