import socket

import cv2
import numpy as np
import pytest

import cuefuse
from cuefuse_plugins.video.ocr import LineReader
from tests.synthetic import scene, write_video

pytest.importorskip("rapidocr")

CRAWL = "MARKETS CLOSED HIGHER TODAY AS TRADERS WELCOMED THE NEWS THAT OIL PRICES FELL AGAIN OVERNIGHT"


def write(picture, text, place, size):
    return cv2.putText(picture, text, place, cv2.FONT_HERSHEY_DUPLEX, size, (255, 255, 255), 1, cv2.LINE_AA)


def newscast(time):
    picture = scene(int(time // 2), width=640, height=360)
    picture[260:] = (20, 30, 90)
    if time >= 1:
        write(picture, "STORM CLOSES THE HARBOUR" if time < 5 else "FLOOD CLOSES THE HARBOUR", (30, 288), 0.8)
        write(picture, "BRIDGE UNTIL MONDAY" if time < 5 else "BRIDGE UNTIL FRIDAY", (30, 316), 0.8)
    write(picture, "18:05", (560, 290), 0.6)
    return write(picture, CRAWL, (round(10 - 60 * time), 350), 0.55)


@pytest.fixture
def readings(monkeypatch):
    """The lines that are read, with every connection refused."""
    calls, read = [], LineReader.read
    monkeypatch.setattr(LineReader, "read", lambda self, line: calls.append(line) or read(self, line))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    return calls


def rows(text, role):
    return [
        (row, start, end)
        for row, start, end, its in zip(text.texts, text.starts, text.ends, text.labels, strict=True)
        if its == role
    ]


def test_headlines_are_told_from_the_clock_and_the_ticker_and_read_once(tmp_path, readings):
    path = write_video(tmp_path / "news.mp4", [newscast(n / 4) for n in range(36)], fps=4)
    text = cuefuse.extract(path, "screen_text")
    assert rows(text, "headline") == [
        ("STORM CLOSES THE HARBOUR BRIDGE UNTIL MONDAY", 1, 5),
        ("FLOOD CLOSES THE HARBOUR BRIDGE UNTIL FRIDAY", 5, 9),
    ]
    assert rows(text, "clock") == [("18:05", 0, 9)]
    assert "TRADERS WELCOMED THE NEWS THAT OIL PRICES" in rows(text, "ticker")[0][0]
    assert len(readings) < 10


def test_slides_that_are_one_frame_each_are_read(tmp_path, readings):
    titles = ["Why rivers bend and wander", "How deltas grow over time"]
    slides = [write(np.zeros((360, 640, 3), np.uint8), title, (40, 50), 1.0) for title in titles]
    path = write_video(tmp_path / "talk.mkv", [*slides, slides[1]], times=[0, 20, 40])
    assert [row[:2] for row in rows(cuefuse.extract(path, "screen_text"), "headline")] == [
        (titles[0], 0),
        (titles[1], 20),
    ]
