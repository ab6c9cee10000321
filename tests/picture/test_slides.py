import cv2
import numpy as np
import pytest

import cuefuse
from cuefuse.extraction import source
from tests.synthetic import scene, write_video

FPS = 4
DECK = [
    ("Growing tomatoes", ["Full sun all day"]),
    ("Growing tomatoes", ["Full sun all day", "Water at the root"]),
    ("Compost, part 1", ["Mix green and brown", "Turn the heap weekly"]),
    ("Compost, part 2", ["Keep it damp, and under a cover", "Add no meat"]),
    ("Compost, part 2", ["Sieve it", "Spread it thinly in the spring"]),
    ("Pests", ["Slugs come at night", "Nets help"]),
]
LABELS = ["heading", "continued", "heading", "heading", "continued", "heading"]


def slide(heading, bullets, *, ground=255, ink=0, banner=False):
    pixels = np.full((270, 480, 3), ground, np.uint8)
    lines = [(heading, 70, 1.1), *((f"- {text}", 120 + 35 * n, 0.6) for n, text in enumerate(bullets))]
    for text, bottom, size in [*lines, *[("THE ALLOTMENT SOCIETY", 30, 1.1)] * banner]:
        cv2.putText(pixels, text, (25, bottom), cv2.FONT_HERSHEY_DUPLEX, size, (ink,) * 3, round(2 * size), cv2.LINE_AA)
    return pixels


def lecture(path, *, seconds=12, gop=20, inset=False, **look):
    frames = [pixels.copy() for page in DECK for pixels in [slide(*page, **look)] * seconds * FPS]
    for number, pixels in enumerate(frames if inset else []):
        pixels[-60:, -90:] = scene(number, width=90, height=60)
    return write_video(path, frames, fps=FPS, gop=gop)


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
