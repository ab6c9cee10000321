import numpy as np
import pytest

import cuefuse
from cuefuse.extraction import source
from cuefuse_plugins.video.slides.moments import SlideMoments
from tests.lectures import DECK, FPS, lecture, slide
from tests.synthetic import scene, write_video

LABELS = ["heading", "continued", "heading", "heading", "continued", "heading"]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return lecture(tmp_path_factory.mktemp("slides") / "lecture.mp4")


@pytest.mark.parametrize("look", [{"gop": 250}, {"ground": 30, "ink": 230, "banner": True}, {"inset": True}], ids=str)
def test_a_new_heading_is_told_from_a_new_bullet(tmp_path, look):
    slides = cuefuse.extract(lecture(tmp_path / "lecture.mp4", **look), "slides")
    assert list(slides.labels) == LABELS
    assert slides.starts[1:] == pytest.approx([12, 24, 36, 48, 60], abs=0.5)


def test_other_writing_starts_a_shot_and_a_new_bullet_does_not(plain):
    assert cuefuse.extract(plain, "shots").starts.tolist() == [0, 24, 36, 48, 60]


def test_headings_are_read(plain):
    headings = cuefuse.extract(plain, "slide_headings")
    assert list(headings.texts) == ["Growing tomatoes", "Compost, part 1", "Compost, part 2", "Pests"]


def test_a_speaker_between_cameras_makes_no_sections(tmp_path):
    frames = [pixels.copy() for page in DECK for pixels in [slide(*page)] * 12 * FPS]
    for number, pixels in enumerate(frames):
        pixels[100:170, 210:270] = scene(number, width=60, height=70)
    model = cuefuse.Pipeline.load("chapters").model
    tracks = model.tracks(write_video(tmp_path / "talk.mp4", frames, fps=FPS), ["slide_sections"])
    assert "slide_sections" not in tracks


def test_without_the_extra_headings_are_absent_until_it_is_installed(plain, monkeypatch):
    model = cuefuse.Pipeline.load("chapters").model
    with monkeypatch.context() as patch:
        patch.setattr(source, "distributions", lambda name: iter(()))
        assert "slide_headings" not in model.tracks(plain, ["slide_headings"])
    assert "slide_headings" in model.tracks(plain, ["slide_headings"])


def test_chapters_start_at_new_headings_and_take_their_titles_even_in_a_mute_recording(tmp_path):
    path = lecture(tmp_path / "lecture.mp4", seconds=20)
    mute = cuefuse.segment(path)
    starts = np.arange(0.5, 118, 4)
    said = cuefuse.Text(starts, starts + 3.5, ["And so we go on to look at this in the garden."] * len(starts))
    cuefuse.write(said, tmp_path / "lecture.vtt")
    expected = [(0, "Growing tomatoes"), (40, "Compost, part 1"), (60, "Compost, part 2"), (100, "Pests")]
    for segments in (cuefuse.segment(path, pipeline="chapters"), mute):
        assert [(segment.start, segment.title) for segment in segments] == expected


def test_the_genre_looks_for_slides_only_where_there_are_no_words(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", [scene(0)] * 8, fps=FPS)
    assert list(cuefuse.extract(path, "genre").labels) == ["news"]
    monkeypatch.setattr(SlideMoments, "extract", lambda *_: pytest.fail("slides were looked for"))
    path = write_video(tmp_path / "b.mp4", [scene(1)] * 8, fps=FPS)
    cuefuse.write(cuefuse.Text([0], [2], ["And so we go on to the garden."]), tmp_path / "b.vtt")
    assert list(cuefuse.extract(path, "genre").labels) == ["talk"]
