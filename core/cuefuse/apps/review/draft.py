"""A segmentation under review: what a person has checked, and the model's proposals for the rest."""

from dataclasses import replace

from pydantic import Field

from cuefuse.plugin.base import Settings
from cuefuse.timeline.corrections import SLIVER, filled
from cuefuse.timeline.segments import TOUCHING, UNKNOWN, Segment, Segments


class DraftSegment(Settings):
    """A segment, which runs to the next one's start. One with no label is a gap between labels."""

    start: float = Field(ge=0)
    label: str = Field(max_length=10_000)
    title: str = Field(max_length=100_000)
    confidence: float | None
    checked: bool


def draft_of(labels: Segments | None, proposals: Segments, duration: float) -> list[DraftSegment]:
    """The labels, with the proposals wherever they say `unknown`, and everywhere when there are none."""
    given = _gapless(labels or Segments([Segment(0, duration, UNKNOWN)]), duration)
    return [
        DraftSegment(
            start=s.start, label=s.label, title=s.title, confidence=s.confidence, checked=s.checked is not False
        )
        for s in filled(given, Segments(_gapless(proposals, duration)))
    ]


def labels_of_draft(draft: list[DraftSegment], duration: float) -> Segments:
    """Every segment, checked or not. A gap gets a row only where leaving it out would lose something."""
    ends = [*(segment.start for segment in draft[1:]), duration]
    follows_label = [True, *(bool(segment.label) for segment in draft[:-1])]
    return Segments(
        Segment(s.start, end, s.label, s.title, None if s.checked else s.confidence, checked=s.checked)
        for s, end, follows in zip(draft, ends, follows_label, strict=True)
        if s.label or s.title or not (s.checked and follows) or len(draft) == 1
    )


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
