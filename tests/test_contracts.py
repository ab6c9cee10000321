import shutil

import numpy as np
import pytest

import cuefuse
import cuefuse_plugins
from cuefuse.demo import BULLETIN
from cuefuse.io.media.file import Media
from cuefuse.plugin.entry import BUILT_IN
from cuefuse.testing import check_plugin
from scripts.write_catalogue import CATALOGUE, catalogue
from tests.lectures import lecture
from tests.mock_llm import chapters_at, mock_llm
from tests.onnx_files import write_network
from tests.synthetic import RATE, shot, subtitles, tone, write_sound, write_video

SETTINGS = {
    "subject": {"recordings": 1},
    "worth_seeing": {"share": 0.2},
    "fusion": {"fusion": {"early": {"tracks": ["loudness"], "classifier": "logistic"}}},
    "breaks": {"words": "label_terms"},
    "sound_embeddings": {"model": "openai/whisper-tiny"},
    "onnx": {"model": "peak.onnx", "reads": "sound"},
    "whisper": {"model": "tiny"},
    "features": {"file": "energy"},
}
BUILT_INS = [entry for entry in cuefuse.Registry().entries if entry.package == BUILT_IN]


def with_features(folder):
    (folder / "bulletin.energy.csv").write_text("time,energy\n0,1\n1,2\n")
    return shutil.copy(BULLETIN.with_suffix(".vtt"), folder)


def with_embedded_captions(folder):
    return write_sound(folder / "talk.mkv", tone(3), prepare=lambda file: subtitles(file, [(1, 2, "Good evening.")]))


def brief(folder):
    write_network(folder / "peak.onnx")
    return write_video(folder / "brief.mp4", shot(0, 2, fps=5, pan=1), fps=5, sound=tone(2))


def with_slides(folder):
    return lecture(folder / "lecture.mp4")


def one_story(folder):
    sound = np.concatenate([block.samples for (block,) in Media(BULLETIN).stream([cuefuse.Sound()])])
    return write_sound(folder / "story.flac", sound[: 25 * RATE])


RECORDINGS = {"features": with_features, "embedded_captions": with_embedded_captions, "slide_headings": with_slides}
RECORDINGS |= {"whisper": one_story}
RECORDINGS |= dict.fromkeys(["sound_embeddings", "picture_embeddings", "face_embeddings", "movement", "onnx"], brief)


@pytest.fixture(scope="module")
def llm():
    with mock_llm(chapters_at("weather")) as server:
        yield cuefuse.LanguageModel("any", server.url)


@pytest.mark.parametrize("entry", BUILT_INS, ids=lambda entry: f"{entry.kind}-{entry.name}")
def test_every_built_in_keeps_its_contract(entry, tmp_path, llm, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recording = RECORDINGS[entry.name](tmp_path) if entry.name in RECORDINGS else BULLETIN
    [recording] = cuefuse.Dataset(recording, llm=llm)
    check_plugin(entry.load()(**SETTINGS.get(entry.name, {})), recording)


def test_the_catalogue_is_that_of_the_code():
    assert CATALOGUE.read_text() == catalogue()


def test_the_check_catches_an_extractor_that_cannot_be_cached():
    class Random(cuefuse.Extractor):
        """Never the same twice."""

        name = "random"

        def provides(self):
            return [cuefuse.Gives("random", cuefuse.Points, "sound")]

        def wants(self):
            return []

        def extract(self, inputs):
            return {"random": cuefuse.Points([np.random.default_rng().uniform()])}

    with pytest.raises(AssertionError, match="same tracks"):
        check_plugin(Random())


def test_the_check_catches_a_state_that_needs_pickling():
    class Pickled(cuefuse.Classifier):
        """Keeps an object."""

        name = "pickled"

        def fit(self, X, y):
            return {"model": object()}

        def decide(self, state, X):
            return X[:, 0]

    with pytest.raises(AssertionError, match="cannot be stored"):
        check_plugin(Pickled())


def test_a_plugin_that_cannot_be_imported_stops_the_catalogue(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("import a_library_that_is_not_there")
    monkeypatch.setattr(cuefuse_plugins, "__path__", [str(tmp_path)])
    with pytest.raises(ModuleNotFoundError):
        catalogue()
