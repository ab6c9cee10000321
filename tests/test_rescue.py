"""Where the words give no sign of a new story, the picture and the sound find it. The files are really decoded."""

import numpy as np
import pytest

import cuefuse
from cuefuse.testing.shows import TOPICS
from tests.synthetic import RATE, noise, shot, write_video

FPS, CUE, STORIES = 5, 3, 7
WORDS = {"tracks": ["lexical_cohesion"], "classifier": "logistic"}
PICTURE = {"columns": [{"track": "black", "window": {"around": 1}}], "classifier": "logistic"}
SOUND = {"columns": [{"track": "silence", "window": {"around": 1}}], "classifier": "logistic"}
FUSIONS = {
    "early": {"early": WORDS | {"columns": PICTURE["columns"] + SOUND["columns"]}},
    "late": {"late": {"branches": {"words": WORDS, "picture": PICTURE, "sound": SOUND}}},
}


def write_programme(folder, seed):
    """The talk keeps to one subject and one pace. Stories open on black and on silence by turns."""
    rng = np.random.default_rng(seed)
    edges = np.cumsum([0, *rng.integers(4, 8, STORIES)]) * CUE
    cues = np.arange(0, edges[-1], CUE)
    talk = [f"The {' '.join(rng.choice(TOPICS['Harbour'].split(), 7))}." for _ in cues]
    frames = [frame for _ in cues for frame in shot(rng.integers(10**6), CUE, fps=FPS)]
    sound = noise(edges[-1], seed=seed)
    for time in edges[1:-1:2]:
        frames[time * FPS - 3 : time * FPS] = [np.zeros_like(frames[0])] * 3
    for time in edges[2:-1:2]:
        sound[round((time - 0.6) * RATE) : time * RATE] = 0
    stories = cuefuse.Segments(map(cuefuse.Segment, edges[:-1].tolist(), edges[1:].tolist()))
    (folder / f"{seed}.chapters.csv").write_text(cuefuse.render(stories, "csv"))
    (folder / f"{seed}.vtt").write_text(cuefuse.render(cuefuse.Text(cues, cues + CUE, talk), "vtt"))
    return write_video(folder / f"{seed}.mkv", frames, fps=FPS, sound=sound, sound_codec="pcm_s16le"), stories


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for seed in range(3):
        write_programme(folder, seed)
    return cuefuse.Dataset(folder)


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    return write_programme(tmp_path_factory.mktemp("unseen"), 3)


def trained(fusion, labelled):
    pipeline = cuefuse.Pipeline(candidates={"starts": ["sentences"]}, fusion=fusion, decoder="durations", tolerance=1)
    return pipeline.fit(labelled)


def test_the_words_alone_fail(labelled, unseen):
    path, stories = unseen
    found = trained({"early": WORDS}, labelled).segment(path)
    assert cuefuse.boundary_counts(stories, found, tolerance=1).f1 < 0.5


@pytest.mark.parametrize("fusion", FUSIONS)
def test_the_picture_and_the_sound_each_rescue_their_stories(labelled, unseen, fusion):
    (path, stories), model = unseen, trained(FUSIONS[fusion], labelled)
    truth = stories.boundaries()
    assert model.segment(path).boundaries() == pytest.approx(truth, abs=1)
    for lost, left in (("sound", truth[::2]), ("picture", truth[1::2])):
        found = cuefuse.segment(path, model=model, overrides={"without": [lost]}).boundaries()
        assert all(np.abs(found - time).min() <= 1 for time in left)
