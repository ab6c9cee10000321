"""The CMX 3600 edit decision lists of Resolve, Premiere and Avid.

OpenTimelineIO's adapter is not used: it knows nothing of Resolve's markers, and has no wheels for Python 3.14.
"""

import math
import re

from cuefuse import CuefuseError, LineError, Segment, Segments, headings
from cuefuse_plugins.formats.timecodes import TIMECODE, TimecodeReader, Timecodes

_EVENT = re.compile(
    rf"\d{{1,6}}\s+(?P<reel>\S+)\s+(?P<track>\S+)\s+(?:\S+\s+){{1,3}}?(?:{TIMECODE}\s+){{2}}"
    rf"(?P<start>{TIMECODE})\s+(?P<end>{TIMECODE})"
)
_MARKER = re.compile(r"(?P<note>.*?)\|C:\w* ?\|M:(?P<name>.*?)(?: ?\|D:(?P<frames>\d{1,9}))?")
_LOCATOR = re.compile(rf"\*\s*LOC:\s*({TIMECODE})\s+\w+\s*(.*)")
_CLIP_NAME = re.compile(r"\*\s*(?:FROM|TO) CLIP NAME:(.*)")


class CmxReader(TimecodeReader):
    """The markers of a CMX 3600 list or, where it has none, its clips."""

    name = "cmx3600"
    suffixes = (".edl",)
    signature = rf"\A\s*(?:TITLE:|FCM:|{_EVENT.pattern})"

    def labels(self, text: str) -> Segments:
        lines = list(enumerate(map(str.strip, text.split("\n")), 1))
        events = {number: event for number, line in lines if (event := _EVENT.match(line))}
        codes = [(code, number) for number, event in events.items() for code in event.group("start", "end")]
        if not codes:
            raise CuefuseError("this edit decision list has no events.")
        count = Timecodes.of(codes, self.frame_rate, drops=bool(re.search(r"(?m)^FCM: *DROP", text)))
        markers: list[Segment] = []
        names: dict[int, str] = {}
        last = 0  # the line of the event that the lines below it speak of
        for number, line in lines:
            if number in events:
                last = number
            elif last and "|M:" in line and (marker := _MARKER.fullmatch(line[:5000])):
                start, frames = count.seconds(events[last]["start"]), int(marker["frames"] or 0)
                end = round(start + frames / count.rate, 6) if frames > 1 else start
                markers.append(Segment(start, end, "", marker["name"].strip() or marker["note"].strip(), line=number))
            elif locator := _LOCATOR.fullmatch(line):
                markers.append(Segment(count.seconds(locator[1]), math.inf, "", locator[2], line=number))
            elif name := _CLIP_NAME.fullmatch(line):
                names[last] = name[1].strip()
            elif re.match(rf"\d+\s.*{TIMECODE}", line[:300]):
                raise LineError(number, "an event must end in four timecodes, such as 01:00:32:10.")
        segments = markers or _clips(events, names, count)
        first = [count.seconds(event["start"]) for event in events.values()] + [marker.start for marker in markers]
        return Segments(headings.from_headings(segments), meta={"programme_start": count.programme_start(first)})


def _clips(events: dict[int, re.Match[str]], names: dict[int, str], count: Timecodes) -> list[Segment]:
    """Of the picture, or else of the first sound track. Black, and a dissolve's outgoing frame, are no clips."""
    shown = [(event, line) for line, event in events.items() if event["reel"] not in ("BL", "BLK", "BLACK")]
    pictures = [(event, line) for event, line in shown if "V" in event["track"] or event["track"] == "B"]
    shown = pictures or [(event, line) for event, line in shown if event["track"] == shown[0][0]["track"]]
    return [
        Segment(count.seconds(event["start"]), count.seconds(event["end"]), "", names.get(line, ""), line=line)
        for event, line in shown
        if event["start"] != event["end"]
    ]
