"""A segmentation under review: what a person has checked, and the model's proposals for the rest."""

from dataclasses import replace
from itertools import groupby

from pydantic import Field

from cuefuse.plugin.base import Settings
from cuefuse.timeline.segments import TOUCHING, UNKNOWN, Segment, Segments

SLIVER = 1.0
"""A proposed boundary within this many seconds of a checked stretch is taken to be that stretch's edge."""


class Piece(Settings):
    """A segment, which runs to the next one's start. One with no label is a gap between labels."""

    start: float = Field(ge=0)
    label: str = Field(max_length=10_000)
    title: str = Field(max_length=100_000)
    confidence: float | None
    checked: bool


def draft_of(labels: Segments | None, proposals: Segments, duration: float) -> list[Piece]:
    """The labels, with the proposals wherever they say `unknown`, and everywhere when there are none."""
    offered = _gapless(proposals, duration)
    pieces = []
    for segment in _gapless(labels or Segments([Segment(0, duration, UNKNOWN)]), duration):
        if segment.label != UNKNOWN:
            pieces.append(_piece(segment, checked=True))
            continue
        margin = min(SLIVER, segment.duration / 2)
        opening = [offer for offer in offered if offer.start <= segment.start + margin][-1]
        confidence = opening.confidence if opening.start >= segment.start - SLIVER else None
        pieces.append(_piece(replace(opening, start=segment.start, confidence=confidence), checked=False))
        inside = (offer for offer in offered if segment.start + margin < offer.start < segment.end - margin)
        pieces += [_piece(offer, checked=False) for offer in inside]
    return pieces


def labels_of_draft(pieces: list[Piece], duration: float) -> Segments:
    """What is checked as it stands, and each run of the rest as one `unknown`."""
    ends = [*(piece.start for piece in pieces[1:]), duration]
    segments = []
    for checked, group in groupby(zip(pieces, ends, strict=True), lambda pair: pair[0].checked):
        run = list(group)
        if checked:
            segments += [Segment(piece.start, end, piece.label, piece.title) for piece, end in run if piece.label]
        else:
            segments.append(Segment(run[0][0].start, run[-1][1], UNKNOWN))
    return Segments(segments)


def _piece(segment: Segment, *, checked: bool) -> Piece:
    confidence = None if checked else segment.confidence
    return Piece(start=segment.start, label=segment.label, title=segment.title, confidence=confidence, checked=checked)


def _gapless(segments: Segments, duration: float) -> list[Segment]:
    """From 0 to the end, to the millisecond. A gap gets an empty label, and of two that overlap the later wins."""
    starting: dict[float, Segment] = {0.0: Segment(0, 0, "")}
    lasting = [segment for segment in segments if segment.duration > 0 and segment.start < duration]
    for segment, following in zip(lasting, [*(segment.start for segment in lasting[1:]), duration], strict=False):
        starting[round(segment.start, 3) if segment.start > TOUCHING else 0.0] = segment
        # Labels typed in whole seconds stop just short of the recording's end.
        if following - segment.end > (SLIVER if following == duration else TOUCHING):
            starting[round(segment.end, 3)] = Segment(0, 0, "")
    ends = [*list(starting)[1:], duration]
    return [replace(s, start=start, end=end) for (start, s), end in zip(starting.items(), ends, strict=True)]
