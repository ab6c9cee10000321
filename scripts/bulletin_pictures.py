"""The drawings for the bundled bulletin: a studio, footage, a commercial, and the station's graphics."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

WIDTH, HEIGHT = 640, 360
MARGIN = 80
"""Scenes are drawn this much wider than the picture, so that the camera can pan."""
FULL = WIDTH + MARGIN

Pen = ImageDraw.ImageDraw


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype("DejaVuSans-Bold.ttf", size)


def _scatter(count: int) -> list[list[int]]:
    return np.random.default_rng(count).integers(0, [FULL, HEIGHT], (count, 2)).tolist()


def _disc(pen: Pen, x: float, y: float, across: float, down: float, colour: str) -> None:
    pen.ellipse((x - across, y - down, x + across, y + down), fill=colour)


def studio(pen: Pen) -> None:
    for x, y in _scatter(30):
        pen.rectangle((x, 90 + y // 3, x + 34, 280), fill=(24 + y // 20, 52 + y // 12, 112 + y // 8))
    _disc(pen, 320, 128, 58, 72, "#4a3020")
    pen.rounded_rectangle((222, 205, 418, 360), 50, fill="#8c2438")
    pen.polygon([(300, 170), (340, 170), (344, 208), (320, 244), (296, 208)], fill="#cf9f80")
    _disc(pen, 320, 132, 45, 58, "#e8bc9c")
    for side in (-1, 1):
        _disc(pen, 320 + 19 * side, 118, 14, 9, "#b98a70")
        _disc(pen, 320 + 19 * side, 107, 14, 2, "#4a3020")
        _disc(pen, 320 + 19 * side, 119, 9, 4, "#d8d0c8")
        _disc(pen, 320 + 19 * side, 119, 5, 5, "#2c2018")
    _disc(pen, 320, 146, 9, 3, "#b98a70")
    _disc(pen, 320, 164, 16, 4, "#a85850")
    pen.rectangle((0, 285, FULL, HEIGHT), fill="#9aa4b4")


def bridge(pen: Pen) -> None:
    pen.rectangle((0, 230, FULL, HEIGHT), fill="#2f5560")
    for tower in (190, 530):
        pen.rectangle((tower - 7, 50, tower + 7, 250), fill="#b0452c")
        for reach in range(-160, 161, 32):
            pen.line((tower, 56, tower + reach, 190), fill="#e8e0d0", width=2)
    pen.rectangle((0, 188, FULL, 202), fill="#3a3a40")


def ferry(pen: Pen) -> None:
    pen.rectangle((0, 160, FULL, HEIGHT), fill="#1d6f94")
    pen.rectangle((380, 80, 410, 130), fill="#e0a020")
    pen.rectangle((250, 125, 480, 195), fill="white")
    pen.polygon([(170, 190), (570, 190), (520, 250), (200, 250)], fill="#182848")
    for x in range(265, 470, 28):
        pen.rectangle((x, 145, x + 16, 165), fill="#4080b0")


def library(pen: Pen) -> None:
    pen.rectangle((0, 270, FULL, HEIGHT), fill="#8a8478")
    pen.rectangle((170, 130, 550, 270), fill="#86704e")
    pen.polygon([(150, 132), (360, 50), (570, 132)], fill="#e6d8b4")
    for x in range(180, 540, 56):
        pen.rectangle((x, 134, x + 24, 270), fill="#f2e8cc")


def books(pen: Pen) -> None:
    colours = ["#b03a2e", "#1f618d", "#d4ac0d", "#196f3d", "#e8e0d0", "#6c3483"]
    for index, (pick, short) in enumerate(_scatter(120)):
        x, y = index % 30 * 24, index // 30 * 90
        pen.rectangle((x, y + 6 + short // 16, x + 21, y + 82), fill=colours[pick % 6])


def pitch(pen: Pen) -> None:
    pen.line((360, 0, 360, HEIGHT), fill="white", width=3)
    pen.ellipse((270, 125, 450, 235), outline="white", width=3)
    for index, (x, y) in enumerate(_scatter(22)):
        pen.rectangle((x, y, x + 7, y + 18), fill=("#d82828", "#f4f4f4")[index % 2])
        _disc(pen, x + 3, y - 4, 3, 4, "#d8a888")


def goal(pen: Pen) -> None:
    pen.rectangle((0, 0, FULL, 120), fill="#403848")
    for x, y in _scatter(500):
        _disc(pen, x, y // 3, 3, 3, ("#d82828", "#e0c0a0", "#f4f4f4")[x % 3])
    pen.line([(180, 240), (180, 100), (540, 100), (540, 240)], fill="white", width=7)
    pen.line((0, 240, FULL, 240), fill="white", width=3)
    _disc(pen, 470, 200, 11, 11, "white")


def weather_map(pen: Pen) -> None:
    pen.polygon([(200, 30), (420, 20), (560, 110), (500, 190), (540, 300), (280, 320), (170, 190)], fill="#c8bc84")
    pen.arc((100, -160, 640, 140), 20, 160, fill="#1030c0", width=7)
    for x, y, degrees in ((290, 70, "-6°"), (440, 170, "-2°"), (290, 230, "1°")):
        pen.text((x, y), degrees, fill="#202040", font=_font(30))


def snow(pen: Pen) -> None:
    _disc(pen, 160, 360, 340, 170, "#dfe8f4")
    _disc(pen, 600, 380, 320, 160, "#f4f8ff")
    for x, y in _scatter(160):
        _disc(pen, x, y, 2, 2, "white")


def night(pen: Pen) -> None:
    for x, y in _scatter(70):
        _disc(pen, x, y, 2, 2, "#fff4c0")
    _disc(pen, 470, 120, 60, 60, "#fff0a0")


def bed(pen: Pen) -> None:
    pen.rounded_rectangle((150, 150, 180, 320), 8, fill="#6a4020")
    pen.rounded_rectangle((175, 220, 570, 290), 20, fill="white")
    _disc(pen, 240, 208, 52, 20, "#cfe4ff")
    pen.text((360, 80), "Cloud Nap", fill="#502878", font=_font(56), anchor="mm")


def layers(pen: Pen) -> None:
    for index, colour in enumerate(("white", "#b0e0ff", "#ffe070", "#ff9890", "#503890")):
        pen.rounded_rectangle((130 + 18 * index, 50 + 54 * index, 510 + 18 * index, 92 + 54 * index), 16, fill=colour)


def offer(pen: Pen) -> None:
    _disc(pen, 360, 180, 190, 130, "#e02848")
    pen.text((360, 180), "30% off", fill="white", font=_font(66), anchor="mm")


SCENES: dict[str, tuple[str, Callable[[Pen], None]]] = {
    "studio": ("#12285c", studio),
    "bridge": ("#77828c", bridge),
    "ferry": ("#c4dcec", ferry),
    "library": ("#78b4ec", library),
    "books": ("#40280f", books),
    "pitch": ("#3c9440", pitch),
    "goal": ("#348838", goal),
    "map": ("#3c88c4", weather_map),
    "snow": ("#8494ac", snow),
    "night": ("#34207c", night),
    "bed": ("#ffc8d8", bed),
    "layers": ("#20b4ac", layers),
    "offer": ("#ffdc30", offer),
}


@cache
def _backdrop(scene: str) -> Image.Image:
    colour, draw = SCENES[scene]
    image = Image.new("RGB", (FULL, HEIGHT), colour)
    draw(ImageDraw.Draw(image))
    return image.filter(ImageFilter.GaussianBlur(1.0))


def picture(scene: str, time: float, *, loudness: float, headline: str | None) -> Image.Image:
    """One frame. The camera is fixed in the studio and pans elsewhere. With no headline there is no logo either."""
    left = 0 if scene == "studio" else round(MARGIN / 2 * (1 + np.sin(time / 2.5)))
    image = _backdrop(scene).crop((left, 0, left + WIDTH, HEIGHT))
    pen = ImageDraw.Draw(image)
    if scene == "studio":
        _disc(pen, 320, 164, 11, min(1 + 35 * loudness, 5), "#502020")
    if headline is not None:
        pen.rectangle((30, 296, 610, 336), fill="white")
        pen.rectangle((30, 296, 42, 336), fill="#c81e28")
        pen.text((54, 316), headline.upper(), fill="#101828", font=_font(24), anchor="lm")
        pen.rounded_rectangle((552, 18, 620, 50), 6, fill="#c81e28", outline="white", width=2)
        pen.text((586, 34), "PXN", fill="white", font=_font(20), anchor="mm")
    return image
