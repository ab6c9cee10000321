"""Praat's TextGrid. As in Praat, only the numbers and quoted texts count, so the long and short forms read alike."""

import re
from collections.abc import Callable, Iterator

from cuefuse import LineError, Reader, Segment, Segments, Writer, headings
from cuefuse_plugins.formats.tiers import segments_of, tier_names, without_overlaps

_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])(-?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?)(?!\S)')


class TextGridReader(Reader):
    """A Praat TextGrid, long or short, with interval and point tiers."""

    name = "textgrid"
    suffixes = (".textgrid",)

    def labels(self, text: str) -> Segments:
        tokens = _Tokens(text)
        if not tokens.text().startswith("ooTextFile") or tokens.text() != "TextGrid":
            raise LineError(1, "not a TextGrid saved as a text file.")
        tokens.number(), tokens.number()
        tiers = []
        for _ in range(0 if "<absent>" in text[:200] else tokens.count()):
            has_intervals, name = tokens.text() == "IntervalTier", tokens.text()
            tokens.number(), tokens.number()
            segments = []
            for _ in range(tokens.count()):
                start, line = tokens.number(), tokens.line
                end = tokens.number() if has_intervals else start
                segments.append(Segment(start, end, "", tokens.text().strip(), line=line))
            tiers.append((name, segments))
        return segments_of(tiers)


class TextGridWriter(Writer):
    """A Praat TextGrid with a tier of titles and a tier of labels."""

    name = "textgrid"
    suffix = ".TextGrid"

    def segments(self, segments: Segments) -> str:
        length = round(max(0.001, segments.meta.get("duration") or 0, *(segment.end for segment in segments)), 3)
        points = [segment for segment in segments if round(segment.start, 3) == round(segment.end, 3)]
        spans = [segment for segment in segments if round(segment.start, 3) != round(segment.end, 3)]
        groups = without_overlaps(spans) if spans or not points else []
        tiers = []
        for number, group in enumerate(groups + (without_overlaps(points) if points else []), 1):
            titles, labels = tier_names(number)
            tiers += [_tier(titles, group, headings.heading, length), _tier(labels, group, lambda s: s.label, length)]
        lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {length}"]
        lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
        for number, tier in enumerate(tiers, 1):
            lines += [f"    item [{number}]:", *(f"        {line}" for line in tier)]
        return "\n".join(lines) + "\n"


def _tier(name: str, segments: list[Segment], text_of: Callable[[Segment], str], length: float) -> list[str]:
    if segments and not segments[0].duration:
        kind, plural = "TextTier", "points"
        items = [[f"number = {s.start}", f"mark = {_quoted(text_of(s))}"] for s in segments]
    else:
        kind, plural = "IntervalTier", "intervals"
        intervals, reached = [], 0.0
        for segment in segments:  # an interval tier has no gaps
            intervals += [(reached, segment.start, ""), (segment.start, segment.end, text_of(segment))]
            reached = segment.end
        intervals.append((reached, length, ""))
        items = [[f"xmin = {a}", f"xmax = {b}", f"text = {_quoted(text)}"] for a, b, text in intervals if b > a]
    lines = [f'class = "{kind}"', f'name = "{name}"', "xmin = 0", f"xmax = {length}", f"{plural}: size = {len(items)}"]
    for number, item in enumerate(items, 1):
        lines += [f"{plural} [{number}]:", *(f"    {line}" for line in item)]
    return lines


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class _Tokens:
    """The file's values in turn. `line` is that of the last one taken."""

    def __init__(self, text: str) -> None:
        self._text, self._position, self.line = text, 0, 1
        self._matches: Iterator[re.Match[str]] = (match for match in _TOKEN.finditer(text) if match.lastindex)

    def text(self) -> str:
        return self._next(1, "a quoted text").replace('""', '"')

    def number(self) -> float:
        return float(self._next(2, "a number"))

    def count(self) -> int:
        return int(min(max(self.number(), 0), len(self._text)))

    def _next(self, group: int, wanted: str) -> str:
        match = next(self._matches, None)
        position = match.start() if match else len(self._text)
        self.line, self._position = self.line + self._text.count("\n", self._position, position), position
        if not match or match.lastindex != group:
            raise LineError(self.line, f"this TextGrid is damaged or cut off: {wanted} should come here.")
        return match[group]
