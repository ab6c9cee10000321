import numpy as np
import pytest

import cuefuse
from tests.synthetic import shot, write_video

SAID = [
    (0, "Ann", "Angela Merkel arrived in Paris today for talks on the steel tariffs."),
    (2, "Bob", "Merkel told Reuters that the steel tariffs would hurt Germany."),
    (4, "Ann", "Heavy snow has closed the mountain roads."),
    (6, "Ann", "The heavy snow will last until <Monday> & beyond."),
]


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """A video of two stories, the second opening on black, with a transcript and labels."""
    stem = tmp_path_factory.mktemp("captures") / "WXYZ_20160131_183000_Evening_News"
    frames = [*shot(1, 4, fps=5), *np.zeros_like(shot(2, 2.4, fps=5)), *shot(2, 1.6, fps=5)]
    write_video(stem.with_suffix(".mp4"), frames, fps=5, gop=2)
    starts, speakers, texts = zip(*SAID, strict=True)
    words = cuefuse.Text(starts, np.add(starts, 1.9), texts, speakers)
    stem.with_suffix(".vtt").write_text(cuefuse.render(words, "vtt"))
    stem.with_suffix(".chapters.csv").write_text("start,title,checked\n0,Tariffs *hurt* <b>,yes\n4,Snow,no\n")
    return cuefuse.Recording.from_path(stem.with_suffix(".mp4"))


@pytest.fixture(scope="session")
def records(evening):
    return cuefuse.describe(cuefuse.read_labels(evening.labels), evening, pipeline="longest_pauses")
