"""Audacity's label tracks: a start, an end and a text, between tabs."""

import math
import re
from dataclasses import replace

from cuefuse import LineError, Reader, Segment, Segments, Writer, headings, times

_LABEL = re.compile(r"(\d[\d.,]*+)[ \t]++(\d[\d.,]*+)(?:[ \t]++(.*))?")


class AudacityReader(Reader):
    """Audacity labels. A track of points alone gives the starts of segments."""

    name = "audacity"
    suffixes = (".txt", ".audacity")
    signature = r"\A\s*\d[\d.,]*+[ \t]++\d[\d.,]*+(?!\S)"

    def labels(self, text: str) -> Segments:
        segments = []
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not line or line.startswith("\\"):  # a label's range of frequencies
                continue
            match = _LABEL.fullmatch(line)
            start, end = (times.typed_seconds(match[1]), times.typed_seconds(match[2])) if match else (None, None)
            if not match or start is None or end is None:
                raise LineError(number, "a label must be a start, an end and a text, with tabs between them.")
            segments.append(Segment(start, end, "", match[3] or "", line=number))
        if not any(segment.duration for segment in segments):
            segments = [replace(segment, end=math.inf) for segment in segments]
        return Segments(headings.from_headings(segments))


class AudacityWriter(Writer):
    """Labels for Audacity's File > Import > Labels."""

    name = "audacity"
    suffix = ".audacity.txt"

    def segments(self, segments: Segments) -> str:
        among_classes = headings.are_classes([headings.heading(segment) for segment in segments])
        rows = ((s, headings.one_line(headings.tagged_heading(s, among_classes=among_classes))) for s in segments)
        return "".join(f"{segment.start:.6f}\t{segment.end:.6f}\t{text}\n" for segment, text in rows)
