"""How each thumbnail differs from the one before, once motion is allowed for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cuefuse import Array, Floats, Frame

WIDTH, HEIGHT, BLOCK = 64, 40, 4
"""Every picture is squeezed to this size, and judged in blocks of so many pixels."""
DARK = 24
"""A block no brighter than this in both pictures may be a letterbox bar, and says nothing."""
CHANGED = 10
"""The mean difference, in levels of 255, at which a block has changed."""
FLASH_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """`pixels` is float32 RGB of shape (HEIGHT, WIDTH, 3)."""

    time: float
    pixels: Floats


@dataclass(frozen=True, eq=False)
class Step(Thumbnail):
    """A thumbnail, compared with the one `seconds` before it. Differences are in levels of 255.

    `unexplained` is the signed difference of each block after warping by the optical flow, `mismatch` the mean
    absolute one, and `travel` the mean flow in picture widths.
    """

    seconds: float
    difference: float
    unexplained: Floats
    mismatch: float
    travel: float


def thumbnails(frames: Iterable[Frame]) -> Iterator[Thumbnail]:
    import cv2

    for frame in frames:
        yield Thumbnail(frame.time, cv2.resize(frame.pixels, (WIDTH, HEIGHT)).astype(np.float32))


def blocks(pixels: Floats) -> Floats:
    """The mean of each block."""
    import cv2

    return np.asarray(cv2.resize(pixels, (WIDTH // BLOCK, HEIGHT // BLOCK), interpolation=cv2.INTER_AREA))


def difference(first: Floats, second: Floats) -> float:
    import cv2

    return cv2.norm(first, second, cv2.NORM_L1) / first.size


def spread(first: Floats, second: Floats) -> float:
    """The share of the lit picture that changed. An inset or a ticker changes a part, and a new shot most."""
    lit = blocks(np.maximum(first, second)).max(axis=2) > DARK
    changed = blocks(np.abs(first - second)).mean(axis=2) > CHANGED
    return float(changed.sum() / max(lit.sum(), lit.size / 2))


def likeness(first: Floats, second: Floats) -> float:
    """The correlation of two pictures, which lighting leaves alone. A blank one is like nothing."""
    a, b = ((pixels - pixels.mean(axis=(0, 1))).ravel() for pixels in (first, second))
    noise = 9.0 * a.size
    return float(a @ b / np.sqrt((a @ a + noise) * (b @ b + noise)))


def is_blank(pixels: Floats) -> bool:
    """Whether the picture is black, or all one colour."""
    means = blocks(pixels)
    return bool(np.quantile(np.abs(means - np.median(means, axis=(0, 1))), 0.9) < DARK / 3)


def highlight(pixels: Floats) -> float:
    """How bright the picture's bright parts are, as a share of white, leaving aside a station's logo."""
    levels = np.sort(blocks(pixels).max(axis=2), axis=None)
    return float(levels[-len(levels) // 25] / 255)


def without_flashes(seen: Iterable[Thumbnail]) -> Iterator[Thumbnail]:
    """Leaves out brief departures after which the picture is back as it was."""
    source = iter(seen)
    held: list[Thumbnail] = []  # the last one given out, and those that follow it

    def look_ahead() -> bool:
        while len(held) < 3 or held[-1].time - held[1].time < FLASH_SECONDS:
            if (thumbnail := next(source, None)) is None:
                break
            held.append(thumbnail)
        return bool(held)

    while look_ahead():
        before = held[0]
        yield before
        jump = difference(before.pixels, held[1].pixels) if len(held) > 2 else 0.0
        returns = (
            number
            for number in range(2, len(held) if jump > CHANGED else 0)
            if held[number - 1].time - held[1].time < FLASH_SECONDS
            and difference(before.pixels, held[number].pixels) < jump / 2
        )
        del held[: next(returns, 1)]


def steps(seen: Iterable[Thumbnail]) -> Iterator[Step]:
    import cv2

    optical_flow: Any = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    optical_flow.setFinestScale(0)
    grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)
    previous: tuple[Thumbnail, Array] | None = None
    for now in seen:
        gray = cv2.cvtColor(now.pixels, cv2.COLOR_RGB2GRAY).astype(np.uint8)
        before, gray_before = previous or (now, gray)
        flow = optical_flow.calc(gray, gray_before, None)
        warped: Any = cv2.remap(
            before.pixels, grid + flow, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        yield Step(
            now.time,
            now.pixels,
            seconds=now.time - before.time,
            difference=difference(now.pixels, before.pixels),
            unexplained=blocks(now.pixels - warped),
            mismatch=difference(now.pixels, warped),
            travel=float(np.hypot(flow[..., 0], flow[..., 1]).mean() / WIDTH),
        )
        previous = now, gray
