import numpy as np
import pytest

import cuefuse
from cuefuse.testing import run_extractor
from tests.synthetic import noise, shot, tone, write_sound, write_video


def likeness(rows):
    centred = rows - rows.mean(axis=0)
    units = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return units @ units.T


@pytest.mark.parametrize("seconds, rows", [(0.01, 0), (0.3, 1), (5.1, 11), (11, 22)])
def test_sound_of_any_length_has_two_rows_a_second(tmp_path, seconds, rows):
    ears = cuefuse.create("sound_embeddings", model="openai/whisper-tiny")
    [track] = run_extractor(ears, write_sound(tmp_path / "a.wav", noise(seconds))).values()
    assert track.starts.tolist() == [0.5 * row for row in range(max(rows, 1))]
    assert np.isfinite(track.values).all()


def test_like_sounds_are_near_wherever_they_lie(tmp_path):
    ears = cuefuse.create("sound_embeddings", model="openai/whisper-tiny")
    sound = write_sound(tmp_path / "a.wav", np.r_[tone(2), noise(2), tone(2), noise(1, seed=1)])
    near = likeness(run_extractor(ears, sound)["sound_embeddings"].values[[2, 6, 10, 13]])
    assert min(near[0, 2], near[1, 3]) > 0 > max(near[0, 1], near[2, 3])


def test_like_pictures_are_near_and_movement_is_seen(tmp_path):
    frames = [*shot(1, 1, fps=5), *shot(2, 1, fps=5, pan=3), *shot(1, 3, fps=5)]
    video = write_video(tmp_path / "a.mp4", frames, fps=5)
    seen, faces = (cuefuse.extract(video, track) for track in ("picture_embeddings", "face_embeddings"))
    assert seen.starts.tolist() == faces.starts.tolist() == [0, 1, 2, 4]
    assert likeness(seen.values)[0, 2] > 0 > likeness(seen.values)[0, 1]
    assert np.isnan(faces.values).all()
    pan = np.exp(cuefuse.extract(video, "movement").column("pan"))
    assert pan[1] < 0.1 and pan[6] == pytest.approx(3 * 96 / 160, rel=0.3)


def test_another_kind_of_model_is_refused(tmp_path):
    ears = cuefuse.create("sound_embeddings", model="facebook/dinov2-small")
    with pytest.raises(cuefuse.CuefuseError, match="not a whisper model"):
        run_extractor(ears, write_sound(tmp_path / "a.wav", tone(1)))
