"""Chapters as people post them: a time and a title on each line."""

import logging
import math
import re

from pydantic import Field

from cuefuse import STORY, Content, CuefuseError, LineError, Reader, Segment, Segments, Writer, clock, headings, times

log = logging.getLogger(__name__)

MIN_CHAPTERS = 3
MIN_CHAPTER_SECONDS = 10
MAX_LINE = 2000

_TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_TIMES = rf"(?P<start>{_TIME})(?:\s?(?:-|–|—|to)\s?(?P<end>{_TIME})(?!\d))?"
_BULLET = r"(?:[^\w(\[]{0,8}|\d{1,3}[.)]\s+)"
_TIME_FIRST = re.compile(
    rf"{_BULLET}[(\[]?{_TIMES}(?!\d|:\d|\s?[apAP]\.?[mM]\b)(?:\]\([^()\s]*\)|[)\]])?\**"
    r"(?:\s*[-–—:|•·]\s+|[-–—:|]|\s*)(?P<title>.*)"
)
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>\S.*?)(?:\s[-–—|@]|:)?\s[(\[]?{_TIMES}[)\]]?")


class ShowNotesReader(Reader):
    """A YouTube description or pasted show notes. Lines that do not begin or end with a time are passed over."""

    name = "youtube"
    suffixes = (".txt", ".md", ".description", ".youtube")

    def content(self, text: str) -> Content | None:
        return "labels" if _timed_lines(text) and not text.startswith(";FFMETADATA") else None

    def labels(self, text: str) -> Segments:
        lines, timed = text.split("\n"), _timed_lines(text)
        if not timed:
            raise CuefuseError("no line begins or ends with a time such as 12:34.")
        segments = []
        for number, match in timed.items():
            start, end = (
                times.clock_seconds(match["start"]),
                times.clock_seconds(match["end"]) if match["end"] else math.inf,
            )
            if start is None or end is None:
                raise LineError(number, "minutes and seconds go up to 59.")
            below = lines[number].strip() if number < len(lines) and number + 1 not in timed else ""
            segments.append(Segment(start, end, "", match["title"].strip() or below, line=number))
        return Segments(headings.from_headings(segments))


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
            title = (
                f"Chapter {number}"
                if headings.heading(segment) == STORY
                else headings.one_line(headings.heading(segment))
            )
            lines.append(f"{clock(start)} {title}\n")
        return "".join(lines)


def _timed_lines(text: str) -> dict[int, re.Match[str]]:
    """By line number, the lines in whichever style is the commoner. "Recorded at 10:30" is then just prose."""
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if ":" in line and len(line) < MAX_LINE]
    styles = (
        {n: match for n, line in lines if (match := style.fullmatch(line))} for style in (_TIME_FIRST, _TIME_LAST)
    )
    return max(styles, key=len)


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
