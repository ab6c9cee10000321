"""Chapters as people post them: a time and a title on each line."""

import math
import re
from typing import NamedTuple
from unicodedata import normalize

from cuefuse import Content, CuefuseError, LineError, Reader, Segment, Segments, headings, times

MAX_LINE = 2000

_TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_TIMES = rf"(?P<start>{_TIME})(?:\s?(?:-|–|—|to)\s?(?P<end>{_TIME})(?!\d))?"
_BULLET = r"(?:[^\w(\[]{0,8}|\d{1,3}[.)]\s+)"
_TIME_FIRST = re.compile(
    rf"{_BULLET}[(\[]?{_TIMES}(?!\d|:\d|\s?[apAP]\.?[mM]\b)(?:\]\([^()\s]*\)|[)\]])?\**"
    r"(?:\s*[-–—:|•·]\s+|[-–—:|]|\s*)(?P<title>.*)"
)
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>\S.*?)(?:\s[-–—|@]|:)?\s[(\[]?{_TIMES}[)\]]?")
_TIME_BETWEEN = re.compile(
    rf"{_BULLET}(?P<before>\S.*?)(?:\s?[-–—|@]\s?|:\s|\s(?=[(\[]))[(\[]?{_TIMES}(?:[)\]]\s*[-–—|:]?|\s?[-–—|]|:\s)\s*(?P<title>\S.*)"
)
_AMONG_WORDS = re.compile(rf"(?<![\w:.])[(\[]?({_TIME})[)\]]?(?!\d|:\d|\s?[apAP]\.?[mM]\b)")
_WIDE_TIME = re.compile(r"[（【]?\d{1,3}(?:[:：]\d\d){1,2}[）】：]?")
_LINK = re.compile(r"\s*<(?:[a-z]+://|www\.)[^<>\s]*>|(?:\s[-–—|]|:)?\s\(?https?://\S+$")


class ShowNotesReader(Reader):
    """A YouTube description or pasted show notes. Lines without a time beside a title are passed over."""

    name = "youtube"
    suffixes = (".txt", ".md", ".description", ".youtube")

    def content(self, text: str) -> Content | None:
        return "labels" if _chapters(text) and not text.startswith(";FFMETADATA") else None

    def labels(self, text: str) -> Segments:
        segments = []
        for number, begins, ends, title in _chapters(text):
            start, end = times.clock_seconds(begins), times.clock_seconds(ends) if ends else math.inf
            if start is None or end is None:
                raise LineError(number, "minutes and seconds go up to 59.")
            title = _LINK.sub("", re.sub(r"\[([^\[\]]+)\]\(https?://[^()\s]*\)", r"\1", title[:MAX_LINE])).strip()
            segments.append(Segment(start, end, "", title, line=number))
        if not segments:
            raise CuefuseError("no line has a time such as 12:34 beside a title.")
        return Segments(headings.from_headings(segments))


class _Stamp(NamedTuple):
    line: int
    start: str
    end: str | None
    title: str


def _chapters(text: str) -> list[_Stamp]:
    """From the lines in whichever style is the commonest. "Recorded at 10:30" is then just prose."""
    if not text.isascii():
        text = _WIDE_TIME.sub(lambda time: normalize("NFKC", time[0]).replace("【", "[").replace("】", "]"), text)
    lines = [line.strip() for line in text.split("\n")]
    timed = [(n, line) for n, line in enumerate(lines, 1) if ":" in line and len(line) < MAX_LINE]
    styles = (_TIME_FIRST, _TIME_LAST, _TIME_BETWEEN)
    matches = max(({n: match for n, line in timed if (match := style.fullmatch(line))} for style in styles), key=len)
    chapters = [
        _Stamp(n, m["start"], m["end"], " - ".join(filter(None, [m.groupdict().get("before"), m["title"].strip()])))
        for n, m in matches.items()
    ]
    run_on = [chapter for n, line in enumerate(lines, 1) if line.count(":") > 1 for chapter in _run_on(n, line)]
    if len(run_on) > 2 * len(chapters) or (len(run_on) > 1 >= len(chapters)):
        split = {chapter.line for chapter in run_on}
        others = [chapter for chapter in chapters if chapter.line not in split]
        return sorted([*run_on, *others], key=lambda chapter: chapter.line)
    is_prose = [match.re for match in matches.values()] == [_TIME_BETWEEN]
    return [] if is_prose else _with_titles_from_other_lines(chapters, lines)


def _run_on(number: int, line: str) -> list[_Stamp]:
    """Podcast apps and feeds lose the line ends: "(0:00) Welcome (0:32) Tomatoes"."""
    parts = _AMONG_WORDS.split(line)
    stamps, words = parts[1::2], [part.strip(" \t-–—|•·,;:") for part in parts[::2]]
    starts = [times.clock_seconds(stamp) or 0 for stamp in stamps]
    is_list = len(starts) > 1 and (not starts[0] or not words[0] or not words[-1].strip("."))
    if not is_list or starts != sorted(set(starts)) or any(each in ("", "to") for each in words[1:-1]):
        return []
    titles = words[1:] if words[-1].strip(".") else words[:-1]
    return [_Stamp(number, stamp, None, title) for stamp, title in zip(stamps, titles, strict=True)]


def _with_titles_from_other_lines(chapters: list[_Stamp], lines: list[str]) -> list[_Stamp]:
    """A time alone has its title below it, unless every one has it above."""
    timed = {chapter.line for chapter in chapters}

    def nearest(line: int, step: int) -> tuple[int, str]:
        for other in range(line + step, line + 4 * step, step):
            if other in timed or not 0 < other <= len(lines):
                break
            if lines[other - 1]:
                return abs(other - line), lines[other - 1]
        return 4, ""

    bare = [chapter.line for chapter in chapters if not chapter.title]
    pairs = [(nearest(line, -1), nearest(line, 1)) for line in bare]
    is_above = len(bare) == len(chapters) > 1 and all(up[1] and up[0] <= down[0] for up, down in pairs)
    step = -1 if is_above and pairs[-1][0][0] < pairs[-1][1][0] else 1
    return [chapter._replace(title=chapter.title or nearest(chapter.line, step)[1]) for chapter in chapters]
