"""Chapters for a YouTube description."""

import logging
import math

from pydantic import Field

from cuefuse import STORY, Segment, Segments, Writer, clock, headings

log = logging.getLogger(__name__)

MIN_CHAPTERS = 3
MIN_CHAPTER_SECONDS = 10
_ALLOWED = str.maketrans("<>", "＜＞")
"""YouTube refuses a description that holds angle brackets."""


class YouTubeWriter(Writer):
    """Chapters for a YouTube description: from 0:00, in whole seconds, each ten seconds or more."""

    name = "youtube"
    suffix = ".youtube.txt"
    open_ended = True

    shortest: int = Field(
        MIN_CHAPTER_SECONDS, ge=MIN_CHAPTER_SECONDS, description="Segments under so many seconds are joined to others."
    )

    def segments(self, segments: Segments) -> str:
        chapters = _long_enough(segments, self.shortest)
        if len(chapters) < MIN_CHAPTERS:
            log.warning("YouTube shows chapters only when there are three or more. These make %d.", len(chapters))
        lines = []
        for number, (start, segment) in enumerate(chapters, 1):
            heading = headings.one_line(headings.heading(segment))
            title = f"Chapter {number}" if heading == STORY else heading
            lines.append(f"{clock(start)} {title.translate(_ALLOWED)}\n")
        return "".join(lines)


def _long_enough(segments: Segments, shortest: int) -> list[tuple[int, Segment]]:
    """Each chapter's start, and the segment that names it.

    Short segments in a row become one chapter if together they are long enough, and else join the one before.
    """
    if not segments:
        return []
    rows = list(segments) if segments[0].start < shortest else [Segment(0, segments[0].start), *segments]
    starts = [math.floor(segment.start + 0.5) for segment in rows]
    ends = [*starts[1:], max(segment.end for segment in rows)]
    chapters: list[tuple[int, Segment]] = []
    short: list[tuple[int, Segment]] = []
    for start, end, segment in zip(starts, ends, rows, strict=True):
        if end - start >= shortest:
            chapters.append((start, segment))
            short = []
            continue
        short.append((start, segment))
        if end - short[0][0] >= shortest:
            chapters.append((short[0][0], max((member for _, member in short), key=lambda member: member.duration)))
            short = []
    return [(0, (chapters or short)[0][1]), *chapters[1:]]
