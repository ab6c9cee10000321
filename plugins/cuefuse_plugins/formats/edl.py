"""The edit decision lists of Kodi, MPlayer and Comskip, by which players skip commercials."""

import math
import re
from bisect import bisect_right
from itertools import pairwise

from cuefuse import COMMERCIAL, STORY, CuefuseError, LineError, Reader, Segment, Segments, Writer, times

CUT, MUTE, SCENE_MARKER, COMMERCIAL_BREAK = "0", "1", "2", "3"
_COMSKIP = re.compile(r"\s*FILE PROCESSING COMPLETE(?:\s+(\d{1,12}) FRAMES AT\s+([1-9]\d{0,5}))?")


class EdlReader(Reader):
    """A Kodi or Comskip EDL: breaks and cuts are commercials, and scene markers divide the stories between them."""

    name = "edl"
    suffixes = (".edl",)

    def labels(self, text: str) -> Segments:
        breaks, markers = [], []
        for number, line in enumerate(text.split("\n"), 1):
            if not (fields := line.split()) or re.match(r"#(?!\d)", fields[0]):
                continue
            if fields[0].startswith("#"):
                raise LineError(number, "frame numbers cannot be read without a frame rate. Give times in seconds.")
            moments = [time for field in fields[:-1] if (time := times.typed_seconds(field)) is not None]
            action = fields[-1]
            if action == SCENE_MARKER and 1 <= len(moments) == len(fields) - 1 <= 2:
                markers.append(moments[-1])
            elif action not in (CUT, MUTE, COMMERCIAL_BREAK) or len(moments) != 2 or len(fields) != 3:
                raise LineError(number, "a line must be a start, an end and an action from 0 to 3.")
            elif action != MUTE:
                breaks.append(Segment(moments[0], moments[1], COMMERCIAL, line=number))
        return Segments(_with_stories(breaks, markers, math.inf))


class ComskipReader(Reader):
    """Comskip's list of commercials by frame number."""

    name = "comskip"
    suffixes = (".txt",)
    signature = r"\A\s*FILE PROCESSING COMPLETE"

    def labels(self, text: str) -> Segments:
        header = _COMSKIP.match(text)
        if not header or not header[2]:
            raise CuefuseError("its first line gives no frame rate. Use the .edl file that Comskip also writes.")
        rate = int(header[2]) / 100
        rate = round(rate) / 1.001 if 0.0005 < 1 - rate / max(round(rate), 1) < 0.002 else rate  # 2997 is 30000/1001
        breaks = []
        for number, line in enumerate(text.split("\n"), 1):
            if frames := re.fullmatch(r"(\d{1,12})\s+(\d{1,12})", line.strip()):
                breaks.append(Segment(int(frames[1]) / rate, int(frames[2]) / rate, COMMERCIAL, line=number))
            elif line.strip("- \t") and not _COMSKIP.match(line):
                raise LineError(number, "a line must be two frame numbers.")
        return Segments(_with_stories(breaks, [], int(header[1]) / rate))


class EdlWriter(Writer):
    """A Kodi EDL: each commercial as a break to skip, and a scene marker between stories."""

    name = "edl"
    suffix = ".edl"
    open_ended = True

    def segments(self, segments: Segments) -> str:
        rows = [(start, end, COMMERCIAL_BREAK) for start, end in segments.intervals(COMMERCIAL).tolist()]
        if rows and math.isinf(rows[-1][1]):
            raise CuefuseError("the last commercial has no end. Give the recording's length, as in --duration 1:02:03.")
        for before, segment in pairwise(segments):
            if COMMERCIAL not in (before.label, segment.label):
                rows.append((segment.start, segment.start, SCENE_MARKER))
        return "".join(
            f"{times.seconds_text(start)}\t{times.seconds_text(end)}\t{action}\n" for start, end, action in sorted(rows)
        )


def _with_stories(breaks: list[Segment], markers: list[float], duration: float) -> list[Segment]:
    """The breaks, and all that lies between them as stories."""
    markers, stories, reached = sorted(set(markers)), [], 0.0
    for start, end in [*sorted((segment.start, segment.end) for segment in breaks), (duration, duration)]:
        inside = markers[bisect_right(markers, reached) : bisect_right(markers, start)]
        stories += [Segment(a, b, STORY) for a, b in pairwise([reached, *inside, start]) if b > a]
        reached = max(reached, end)
    return breaks + stories
