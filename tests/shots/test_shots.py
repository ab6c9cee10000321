import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cuefuse
from cuefuse_plugins.video.shots import worth_seeing
from tests.synthetic import dissolve, noise, scene, shot, silence, write_video

BLACK = np.zeros_like(scene(0))
CODINGS = {
    "short.mp4": {"gop": 50},
    "long.mp4": {"gop": 250},
    "cut-aware.mkv": {"gop": 250, "options": {"sc_threshold": "40"}},
    "mpeg2.ts": {"codec": "mpeg2video", "gop": 12, "options": {"bf": "2", "sc_threshold": "1000000000"}},
    "interlaced.ts": {"options": {"flags": "+ildct+ilme"}},
    "intra.mov": {"gop": 1},
}


def transitions(path, frames, **coding):
    found = cuefuse.extract(write_video(path, frames, **coding), "transitions")
    return list(zip(found.labels, found.starts.round(2).tolist(), found.ends.round(2).tolist(), strict=True))


def cuts(*times):
    return [("cut", time, time) for time in times]


@pytest.mark.parametrize("name", CODINGS)
def test_cuts_are_on_their_frame_however_the_picture_is_coded(tmp_path, name):
    frames = shot(1, 1.08) + shot(2, 0.92, pan=2) + shot(3, 2.44) + shot(4, 1, pan=-1)
    assert transitions(tmp_path / name, frames, **CODINGS[name]) == cuts(1.08, 2.0, 4.44)


@settings(max_examples=6)
@given(st.lists(st.integers(10, 60), min_size=1, max_size=4), st.sampled_from([12, 50, 250]))
def test_shots_cover_the_recording_and_start_on_the_cuts(tmp_path_factory, lengths, gop):
    frames = [frame for seed, length in enumerate(lengths) for frame in shot(seed, length / 25, pan=seed % 2)]
    shots = cuefuse.extract(write_video(tmp_path_factory.mktemp("shots") / "a.mp4", frames, gop=gop), "shots")
    assert [0, *shots.ends] == pytest.approx(np.cumsum([0, *lengths]) / 25)
    assert shots.starts[1:].tolist() == shots.ends[:-1].tolist()


@pytest.mark.parametrize("name", ["long.mp4", "short.mp4", "intra.mov"])
def test_a_cut_away_and_back_between_key_frames_is_kept(tmp_path, name):
    frames = shot(1, 0.6) + shot(2, 0.8) + shot(1, 9)
    assert transitions(tmp_path / name, frames, **CODINGS[name]) == cuts(0.6, 1.4)


def test_a_still_picture_is_seen_at_its_key_frames_only(tmp_path):
    glimpses = cuefuse.extract(write_video(tmp_path / "a.mp4", shot(1, 8), gop=50), "glimpses")
    assert glimpses.between(0, 6.01).starts.tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize("seconds", [0.4, 1, 3])
def test_a_dissolve_is_one_transition(tmp_path, seconds):
    frames = shot(1, 1) + dissolve(scene(1), scene(2), seconds) + shot(2, 1)
    [(label, start, end)] = transitions(tmp_path / "a.mp4", frames)
    assert label == "dissolve"
    assert (start, end) == pytest.approx((1, 1 + seconds), abs=0.2 + seconds / 10)


def test_a_wipe_is_one_transition(tmp_path):
    wipe = [np.hstack([scene(2)[:, :edge], scene(1)[:, edge:]]) for edge in range(0, 160, 8)]
    [(_, start, end)] = transitions(tmp_path / "a.mp4", shot(1, 1.2) + wipe + shot(2, 1))
    assert (start, end) == pytest.approx((1.2, 2), abs=0.2)


def test_a_dip_to_black_is_one_fade(tmp_path):
    dip = [*dissolve(scene(1), BLACK, 0.5), *[BLACK] * 3, *dissolve(BLACK, scene(2), 0.5)]
    [(label, start, end)] = transitions(tmp_path / "a.mp4", shot(1, 1) + dip + shot(2, 1))
    assert (label, start, end) == ("fade", pytest.approx(1, abs=0.2), pytest.approx(2.1, abs=0.2))


def flashing(number, frame):
    return np.clip(frame + 110.0, 0, 255) if number in (12, 25, 40, 41, 42, 60) else frame


def with_inset(number, frame):
    frame[8:56, 80:152] = scene(number // 20 + 2, width=72, height=48)
    return frame


def with_ticker(number, frame):
    frame[76:] = 255 * (np.random.default_rng(number // 3).random((20, 160, 1)) > 0.5)
    return frame


def lights_on(number, frame):
    return frame * (0.6 if number < 37 else 1.0)


def panning(number, frame):
    return np.roll(frame, 5 * number, axis=1)


@pytest.mark.parametrize("disturb", [flashing, with_inset, with_ticker, lights_on, panning])
def test_no_false_cut(tmp_path, disturb):
    frames = [disturb(number, frame).astype(np.uint8) for number, frame in enumerate(shot(1, 3, pan=1))]
    assert transitions(tmp_path / "a.mp4", frames) == []


def test_a_cut_between_black_bars_is_found(tmp_path):
    frames = [np.pad(frame, ((0, 0), (50, 50), (0, 0))) for seed in (1, 2) for frame in shot(seed, 1.2, width=60)]
    assert transitions(tmp_path / "a.mp4", frames) == cuts(1.2)


def test_cuts_are_not_lost_or_doubled_in_a_long_recording(tmp_path):
    frames = [frame for seed in range(150) for frame in shot(seed, 1, fps=10, pan=1, width=64, height=40)]
    assert transitions(tmp_path / "a.mp4", frames, fps=10) == cuts(*range(1, 150))


def test_one_frame_is_one_shot(tmp_path):
    path = write_video(tmp_path / "a.mp4", [scene(1)])
    assert [len(cuefuse.extract(path, track)) for track in ("shots", "black", "motion")] == [1, 0, 0]


def test_black_is_a_span_even_under_a_logo_and_a_dark_scene_is_not(tmp_path):
    logo = BLACK.copy()
    logo[4:12, 140:156] = 255
    frames = shot(1, 1.08) + [logo] * 150 + shot(2, 1) + [scene(3) // 4] * 25 + [BLACK] * 4 + shot(4, 1)
    black = cuefuse.extract(write_video(tmp_path / "a.mp4", frames), "black")
    assert [*black.starts, *black.ends] == pytest.approx([1.08, 9.08, 7.08, 9.24])


def test_motion_is_the_speed_of_a_pan_and_a_cut_is_none(tmp_path):
    motion = cuefuse.extract(write_video(tmp_path / "a.mp4", shot(1, 1.2) + shot(2, 0.8) + shot(3, 2, pan=2)), "motion")
    assert motion.between(0, 2).column("motion") == pytest.approx(0, abs=0.02)
    assert motion.between(2, 4).column("motion") == pytest.approx(2 * 25 / 160, rel=0.2)


@pytest.mark.parametrize("name", ["short.mp4", "cut-aware.mkv", "mpeg2.ts"])
def test_cuts_are_estimated_without_a_look_between_key_frames(tmp_path, name, monkeypatch):
    monkeypatch.setattr(worth_seeing, "ALWAYS", 0)
    frames = shot(1, 3.08, pan=1) + shot(2, 3.4, pan=-1) + shot(3, 3, pan=1)
    path, off = write_video(tmp_path / name, frames, **CODINGS[name]), {"extractors.worth_seeing.share": 0}
    assert cuefuse.extract(path, "shots", overrides=off).starts == pytest.approx([0, 3.08, 6.48], abs=0.15)
    assert not len(cuefuse.extract(path, "motion", overrides=off))


def test_the_picture_is_scanned_at_a_silence_and_motion_is_known_only_there(tmp_path, monkeypatch):
    monkeypatch.setattr(worth_seeing, "ALWAYS", 0)
    frames = [frame for seed in range(6) for frame in shot(seed, 1.72, pan=2)]
    sound = np.concatenate([noise(4.5), silence(0.7), noise(5)])
    path, part = write_video(tmp_path / "a.mp4", frames, sound=sound, gop=50), {"extractors.worth_seeing.share": 0.27}
    motion = cuefuse.extract(path, "motion", overrides=part)
    assert motion.examined == pytest.approx(np.array([[4, 6]]), abs=0.05)
    assert motion.column("motion") == pytest.approx(2 * 25 / 160, rel=0.3)
    starts = cuefuse.extract(path, "shots", overrides=part).starts
    assert starts[3] == pytest.approx(5.16)
    assert starts == pytest.approx(np.arange(6) * 1.72, abs=1)


@pytest.mark.parametrize("coding", [{"gop": 1000}, {"options": {"intra-refresh": "1"}}], ids=str)
def test_a_picture_with_too_few_key_frames_to_estimate_from_is_scanned(tmp_path, coding):
    frames = [frame for seed in range(4) for frame in shot(seed, 8.2, fps=5, pan=1, width=64, height=40)]
    path = write_video(tmp_path / "a.ts", frames, fps=5, **coding)
    shots = cuefuse.extract(path, "shots", overrides={"extractors.worth_seeing.share": 0.1})
    assert shots.starts == pytest.approx([0, 8.2, 16.4, 24.6])


def test_a_brief_black_on_a_key_frame_does_not_last_until_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(worth_seeing, "ALWAYS", 0)
    frames = [*shot(1, 6, pan=2), BLACK, BLACK, *shot(2, 4, pan=2)]
    path, part = write_video(tmp_path / "a.mp4", frames, gop=50), {"extractors.worth_seeing.share": 0.3}
    black = cuefuse.extract(path, "black", overrides=part)
    assert [*black.starts, *black.ends] == pytest.approx([6, 6.08], abs=0.1)
