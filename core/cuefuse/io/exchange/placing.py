"""Puts what a file holds on its recording's clock, and refuses what cannot belong there."""

import logging
import math
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import LineError
from cuefuse.io.exchange.times import MAX_SECONDS, timecode_frames
from cuefuse.plugin.streams import MediaInfo
from cuefuse.timeline.segments import COLOURS, Segment, Segments, clock
from cuefuse.timeline.tracks import Text

log = logging.getLogger(__name__)

OVERRUN_SECONDS, OVERRUN_SHARE = 30.0, 0.05
"""Live captions lag, and a recording may be stopped early. Beyond the greater of these, the file is another's."""
_ALLOWED = f"times must lie between 0 and {MAX_SECONDS // 3600} hours."
_WHY = "It may be for another recording or a longer version, or count in milliseconds or from a timecode."


def placed_transcript(text: Text, media: MediaInfo | None) -> Text:
    if not len(text):
        return text
    if text.starts[0] < 0 or text.ends.max() > MAX_SECONDS:
        raise CuefuseError(_ALLOWED)
    if "programme_start" in text.meta and (media or not text.meta.get("keeps_timecode")):
        origin = _origin(text.meta["programme_start"], math.inf, text.starts[-1], media)
        starts, ends = (text.starts - origin).round(6), (text.ends - origin).round(6)
        meta = {name: fact for name, fact in text.meta.items() if name not in ("programme_start", "keeps_timecode")}
        text = replace(text, starts=starts.clip(0), ends=ends.clip(0), meta=meta).take((ends > 0) | (starts >= 0))
    # The last cue may stay up long after its words.
    if media and len(text) and max(text.starts[-1], text.ends.max() / 2) > _latest(media):
        raise CuefuseError(
            f"its times run to {clock(text.ends.max())}, far past the end of the recording at {clock(media.duration)}. "
            f"{_WHY} Correct it, or move it away to have the speech transcribed."
        )
    return text


def placed_labels(labels: Segments, media: MediaInfo | None, path: Path) -> Segments:
    for segment in labels:
        if not 0 <= segment.start <= MAX_SECONDS or MAX_SECONDS < segment.end < math.inf:
            raise _refusal(segment, _ALLOWED)
        if not segment.end >= segment.start:
            raise _refusal(segment, f"it ends at {segment.end:g} s, before it starts at {segment.start:g} s.")
    labels = _completed(labels)
    if (guess := labels.meta.pop("programme_start", None)) is not None and labels:
        origin = _origin(guess, labels[0].start, labels[-1].start, media)
        moved = [replace(s, start=round(max(s.start - origin, 0), 6), end=round(s.end - origin, 6)) for s in labels]
        if leader := [segment.title for segment in labels if segment.start < origin >= segment.end]:
            log.warning("%s: left out %s, before the programme's start.", path, ", ".join(map(repr, leader)))
        labels = Segments(moved[len(leader) :], meta=labels.meta)
    for segment, time in [(s, s.start) for s in labels] + [(s, s.end) for s in labels]:
        if media and _latest(media) < time < math.inf:
            raise _refusal(
                segment, f"{clock(time)} lies past the end of the recording, at {clock(media.duration)}. {_WHY}"
            )
    return labels


def _completed(labels: Segments) -> Segments:
    """End each open segment where the next begins. A marker of no length is open too, unless it is inside another."""
    starts = [segment.start for segment in labels] + [math.inf]
    reached = [0.0, *accumulate((s.end if s.end < math.inf else 0.0 for s in labels), max)]
    closed = []
    for segment in labels:
        following = bisect_right(starts, segment.start)
        is_marker = not segment.duration and segment.label in COLOURS and reached[following] <= segment.start
        closed.append(replace(segment, end=starts[following]) if is_marker or math.isinf(segment.end) else segment)
    return Segments(closed, meta=labels.meta)


def _origin(guess: float, first: float, last: float, media: MediaInfo | None) -> float:
    """The media's own first timecode where the file's times fit it, and else the reader's guess.

    An editor's timeline has a timecode of its own, which need not be the camera's.
    """
    if not media or not media.frame_rate:
        return guess
    stated = (timecode_frames(media.timecode or "", round(media.frame_rate)) or 0) / media.frame_rate
    return stated if 0 < stated <= min(first, last) + 1e-3 and last - stated <= _latest(media) else guess


def _latest(media: MediaInfo) -> float:
    return media.duration + max(OVERRUN_SECONDS, OVERRUN_SHARE * media.duration)


def _refusal(segment: Segment, problem: str) -> CuefuseError:
    return LineError(segment.line, problem) if segment.line else CuefuseError(f"{segment.title!r}: {problem}")
