"""Text on the screen, as timed rows that say what each is: a headline, a ticker, a clock or something else."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Frames, Gives, Inputs, Text, Track, Want
from cuefuse.toolkit.tokens import is_unspaced, space_between
from cuefuse_plugins.video.lettering import Lettering, follow_lettering
from cuefuse_plugins.video.ocr import LineReader

CLOCK = re.compile(r"\W*\d{1,2}\s?[:.h]\s?\d\d(:\d\d)?\s?([ap]\.?m?\.?)?\s?[a-z]{0,4}\W*", re.IGNORECASE)
TOGETHER = 1.6
"""Seconds within which the lines of one caption come and go."""
FURNITURE = 900.0
"""Text that stays this many seconds names the programme, not the story."""


class ScreenText(Extractor):
    """Reads the text on the screen with RapidOCR, wherever new lettering has come to rest.

    A row is a block of text for as long as it shows. Its label is its role: headline, ticker, clock or other.
    """

    name = "screen_text"
    version = 2
    extra = "ocr"

    rate: float = Field(2.0, ge=0.05, le=10, description="How many times a second the picture is checked for change.")
    width: int = Field(960, ge=320, le=3840, description="The width at which the picture is read, in pixels.")
    top: float = Field(
        0.0, ge=0, le=0.9, description="The share of the picture's height left unread at the top: 0.6 reads the strip."
    )
    confidence: float = Field(0.8, ge=0, le=1, description="Lines read with less confidence are dropped.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("screen_text", Text, "picture", "a text on the screen")]

    def wants(self) -> Sequence[Want]:
        return [Frames(width=self.width, rate=self.rate)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        reader = LineReader(threads=inputs.threads, confidence=self.confidence)
        lines = follow_lettering(inputs.frames(), reader, rate=self.rate, top=self.top, end=inputs.tracks.duration)
        blocks = into_blocks(lines)
        starts, ends = np.reshape([(block.start, block.end) for block in blocks], (-1, 2)).T
        return {"screen_text": Text(starts, ends, [block.text for block in blocks], labels=roles(blocks))}


def into_blocks(lines: Sequence[Lettering]) -> list[Lettering]:
    """Lines of one size that come and go together, each after or under the last, are one block. In order of start."""
    batches: list[list[Lettering]] = []
    for line in lines:
        if not batches or line.start - batches[-1][-1].start > TOGETHER or line.start - batches[-1][0].start > 10:
            batches.append([])
        batches[-1].append(line)
    blocks: list[Lettering] = []
    for batch in batches:
        whole_lines = _merged(sorted(batch, key=lambda line: line.left), _is_after)
        blocks += _merged(sorted(whole_lines, key=lambda line: line.top), _is_under)
    return sorted(blocks, key=lambda block: (block.start, block.top, block.left))


def _merged(lines: Sequence[Lettering], follows: Callable[[Lettering, Lettering], bool]) -> list[Lettering]:
    blocks: list[Lettering] = []
    for line in lines:
        for index, block in enumerate(blocks):
            if follows(block, line) and _alike(block, line):
                blocks[index] = replace(
                    block,
                    text=block.text + space_between(block.text, line.text) + line.text,
                    start=min(block.start, line.start),
                    left=min(block.left, line.left),
                    right=max(block.right, line.right),
                    bottom=line.bottom,
                )
                break
        else:
            blocks.append(line)
    return blocks


def _alike(block: Lettering, line: Lettering) -> bool:
    together = max(abs(line.start - block.start), abs(line.end - block.end)) <= TOGETHER
    apart = any(part.moving or CLOCK.fullmatch(part.text) for part in (block, line))
    return together and 0.8 < line.size / block.size < 1.25 and not apart


def _is_after(block: Lettering, line: Lettering) -> bool:
    return abs(line.top - block.top) < line.size / 4 and abs(line.left - block.right) < line.size / 3


def _is_under(block: Lettering, line: Lettering) -> bool:
    off_centre = abs(line.left + line.right - block.left - block.right) / 2
    return abs(line.top - block.bottom) < line.size / 2 and min(abs(line.left - block.left), off_centre) < 0.02


def roles(blocks: Sequence[Lettering]) -> list[str]:
    """What each block is. Of the captions that show together, the one in the largest type is the headline."""
    rivals = [block for block in blocks if _could_be_headline(block)]
    starts, ends, sizes = np.reshape([(b.start, b.end, b.size) for b in rivals], (-1, 3)).T

    def role(block: Lettering) -> str:
        if CLOCK.fullmatch(block.text):
            return "clock"
        if block.moving:
            return "ticker"
        near = slice(*np.searchsorted(starts, [block.start - FURNITURE, block.end]))
        overlap = np.minimum(ends[near], block.end) - np.maximum(starts[near], block.start)
        outdone = overlap[sizes[near] > block.size].clip(0).sum() > (block.end - block.start) / 2
        if _could_be_headline(block) and not outdone:
            return "headline"
        return "ticker" if block.top > 0.88 and block.right - block.left > 0.25 else "other"

    return [role(block) for block in blocks]


def _could_be_headline(block: Lettering) -> bool:
    placed = (block.bottom > 0.6 and block.top < 0.91) or block.top < 0.2  # a lower third, or the title of a slide
    wordy = len(re.findall(r"[^\W\d]{2,}", block.text)) >= 2 or sum(map(is_unspaced, block.text)) >= 4
    prominent = block.right - block.left >= (0.18 if block.bottom > 0.6 else 0.3) and block.size >= 0.03
    return placed and wordy and prominent and not block.moving and 2 <= block.end - block.start < FURNITURE
