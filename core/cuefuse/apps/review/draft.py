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
    start_checked: bool
    notes: dict[str, str]


class Draft(Settings):
    """`dismissed` holds the times at which a person has found no boundary."""

    segments: list[DraftSegment] = Field(min_length=1)
    dismissed: list[float]


def draft_of(labels: Segments | None, proposals: Segments, duration: float) -> Draft:
    """The labels, with the proposals wherever they say `unknown`, and everywhere when there are none."""
    given = _gapless(labels or Segments([Segment(0, duration, UNKNOWN)]), duration)
    whole = (replace(s, checked=s.checked is not False) for s in filled(given, Segments(_gapless(proposals, duration))))
    segments = [DraftSegment.model_validate(segment, from_attributes=True) for segment in whole]
    return Draft(segments=segments, dismissed=sorted(time for s in labels or () for time in s.dismissed))


def labels_of_draft(draft: Draft, duration: float) -> Segments:
    """Every segment, checked or not. Single checked places are left out where a checked segment implies them."""
    ends = [*(segment.start for segment in draft.segments[1:]), duration]
    rows = []
    for before, s, end in zip([None, *draft.segments[:-1]], draft.segments, ends, strict=True):
        row = Segment(
            s.start,
            end,
            s.label,
            s.title,
            None if s.checked else s.confidence,
            checked=s.checked,
            start_checked=bool(before and s.start_checked and not (before.checked and s.checked)),
            dismissed=() if s.checked else sorted(time for time in draft.dismissed if s.start <= time < end),
            notes=s.notes,
        )
        is_plain_gap = s.checked and not (s.label or s.title or row.start_checked or any(s.notes.values()))
        if not is_plain_gap or (before and not before.label) or len(draft.segments) == 1:
            rows.append(row)
    return Segments(rows)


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
