"""Follows lines of text from frame to frame, so that each is read once however long it stays."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from cuefuse import Array, Frame, intervals
from cuefuse_plugins.video.ocr import Box, LineReader
from cuefuse_plugins.video.strokes import kept, lettered_rows, slide, steps_of, unchanged

LOST_FOR = 1.1
"""A line that is back within this many seconds was only hidden by a flash, or by a cut behind it."""
DRAWING = 2.0
"""The seconds that a caption may take to appear."""
LONGEST_CRAWL = 30.0
"""The readings of a crawling ticker are pieced together into rows of about this many seconds."""


@dataclass(frozen=True)
class Lettering:
    """A line or block of text. Its edges, and the `size` of one line, are shares of the picture's width or height."""

    text: str
    start: float
    end: float
    left: float
    top: float
    right: float
    bottom: float
    size: float
    moving: bool = False


@dataclass(frozen=True, eq=False)
class _Showing:
    """A line on the screen, with its strokes as they were when it was read. Its text is empty if it is unreadable."""

    line: Lettering
    region: tuple[slice, slice]
    steps: Array

    def is_in(self, steps: Array, time: float) -> bool:
        return time < self.line.end if self.line.moving else unchanged(self.steps, steps[self.region])

    def covers(self, box: Box) -> bool:
        (left, top, right, bottom), (rows, columns) = box, self.region
        margin = (right - left if self.line.moving else bottom - top) / 2
        level = rows.start < (top + bottom) / 2 < rows.stop
        return bool(level and columns.start - margin < left and right < columns.stop + margin)

    def grew_into(self, line: Lettering) -> bool:
        """Whether this was read while `line` was still being wiped or typed onto the screen."""
        part = self.line
        inside = line.left < (part.left + part.right) / 2 < line.right and abs(part.top - line.top) < line.size / 3
        return inside and not line.moving and line.start - part.start <= DRAWING


class _LineTracker:
    """The lines that show now, and those that have gone."""

    def __init__(self, reader: LineReader, shape: tuple[int, ...], top: float) -> None:
        self.reader = reader
        self.first_row = round(top * shape[0])
        self.showing: list[_Showing] = []
        self.gone: list[Lettering] = []
        self.searched = np.zeros(shape, np.int16)  # each row's steps when text was last looked for there
        self.due = np.ones(shape[0], bool)  # rows to search, whatever their strokes say

    def look(self, frame: Frame, steps: Array, next_steps: Array, interval: float) -> None:
        for shown in [shown for shown in self.showing if not shown.is_in(steps, frame.time)]:
            self.showing.remove(shown)
            self.gone.append(replace(shown.line, end=frame.time))
            self.searched[shown.region] = 0
            self.due[shown.region[0]] = True

        # Only what is still there in the next frame has come to rest, which leaves out most of a moving picture.
        new = kept(steps, next_steps) & ~kept(steps, self.searched)
        for shown in self.showing:
            new[shown.region] = False
        rows = np.convolve(lettered_rows(new) | self.due, np.ones(steps.shape[1] // 12), "full")
        rows = rows[steps.shape[1] // 24 :][: len(steps)] > 0
        rows[: self.first_row] = self.due[:] = False
        for first, after in intervals.runs(rows).tolist():
            self.searched[first:after] = steps[first:after]
            for left, top, right, bottom in self.reader.find(frame.pixels[first:after]):
                box = left, top + first, right, bottom + first
                if any(shown.covers(box) for shown in self.showing):
                    continue
                if (top <= 1 and first > self.first_row) or (box[3] >= after - 1 and after < len(steps)):
                    self.due[box[1] : box[3]] = True  # only a part of it was in the rows searched
                else:
                    self._follow(frame, box, steps, next_steps, interval)

    def _follow(self, frame: Frame, box: Box, steps: Array, next_steps: Array, interval: float) -> None:
        region = np.s_[box[1] : box[3], box[0] : box[2]]
        moving, end = not unchanged(steps[region], next_steps[region]), math.inf
        if moving:
            if not (shift := slide(steps[region], next_steps[region])):
                self.searched[region] = 0  # caught while it was being drawn
                return
            end = frame.time + interval * (box[2] - box[0]) / shift / 2  # read it again when half of it is new
        height, width = steps.shape
        left, top, right, bottom = (np.array(box) / (width, height, width, height)).tolist()
        text = self.reader.read(frame.pixels[region])
        line = Lettering(text, frame.time, end, left, top, right, bottom, size=bottom - top, moving=moving)
        for part in [shown for shown in self.showing if shown.grew_into(line)]:
            self.showing.remove(part)
            line = replace(line, start=min(line.start, part.line.start))
        self.due[region[0]] |= not moving  # its last letters may be yet to come
        self.showing.append(_Showing(line, region, steps[region].copy()))


def follow_lettering(
    frames: Iterable[Frame], reader: LineReader, *, rate: float, top: float, end: float
) -> list[Lettering]:
    """Every line of text below the share `top` of frames that come `rate` a second until `end`, in order of start."""
    stream = ((frame, steps_of(frame.pixels)) for frame in frames)
    if (current := next(stream, None)) is None:
        return []
    screen = _LineTracker(reader, current[1].shape, top)
    while current:
        (frame, steps), following = current, next(stream, None)
        interval = (following[0].time if following else end) - frame.time
        if interval > 2.5 / rate or (not following and screen.due.all()):
            screen.look(frame, steps, steps, interval)  # one frame held for long, as in a recording of slides
        elif following:
            screen.look(frame, steps, following[1], interval)
        current = following
    lines = screen.gone + [replace(shown.line, end=max(end, shown.line.start)) for shown in screen.showing]
    return _rejoined(sorted((line for line in lines if line.text), key=lambda line: line.start))


def _rejoined(lines: Iterable[Lettering]) -> list[Lettering]:
    """Each line once, where it was read several times."""
    joined: list[Lettering] = []
    recent: list[int] = []
    for line in lines:
        recent = [index for index in recent if line.start - joined[index].end <= LOST_FOR]
        for index in recent:
            if text := _continued(joined[index], line):
                joined[index] = replace(joined[index], text=text, end=max(line.end, joined[index].end))
                break
        else:
            recent.append(len(joined))
            joined.append(line)
    return joined


def _continued(earlier: Lettering, line: Lettering) -> str:
    """The text of two readings of one line; "" if they are two lines."""
    if abs(line.top - earlier.top) > line.size / 2 or earlier.moving != line.moving:
        return ""
    if not line.moving:
        letters = ["".join(filter(str.isalnum, reading.text)).casefold() for reading in (earlier, line)]
        return earlier.text if letters[0] == letters[1] else ""
    tail = max(0, len(earlier.text) - len(line.text))
    shared = SequenceMatcher(None, earlier.text, line.text, autojunk=False).find_longest_match(tail)
    overlaps = shared.size >= max(4, len(line.text) / 6) and line.start - earlier.start < LONGEST_CRAWL
    return earlier.text[: shared.a] + line.text[shared.b :] if overlaps else ""
