"""Labels that a person has checked in part: what training may trust of them, and what other jobs deliver."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise

from cuefuse.timeline.segments import UNKNOWN, Segment, Segments

SLIVER = 1.0
"""A proposed boundary within this many seconds of a labelled stretch is taken to be that stretch's edge."""


def checked_parts(labels: Segments) -> Segments:
    """The truth to train on and score against: each run of unchecked segments becomes one `unknown`.

    A run is divided at each start that is checked, and keeps the times that were dismissed in it.
    """
    marked = Segments(replace(s, label=UNKNOWN) if s.checked is False else s for s in labels)
    starts, dismissed = {s.start for s in labels if s.start_checked}, [t for s in labels for t in s.dismissed]
    unknown = (
        Segment(a, b, UNKNOWN, start_checked=a in starts, dismissed=tuple(t for t in dismissed if a <= t < b))
        for start, end in marked.intervals(UNKNOWN).tolist()
        for a, b in pairwise([start, *sorted(time for time in starts if start < time < end), end])
    )
    return Segments([*(s for s in marked if s.label not in (UNKNOWN, "")), *unknown], meta=labels.meta)


def filled(labels: Iterable[Segment], proposals: Segments) -> list[Segment]:
    """The labels, with the proposals as unchecked segments wherever they say `unknown`."""
    return [part for s in labels for part in (_proposed_within(s, proposals) if s.label == UNKNOWN else [s])]


def whole_segmentation(labels: Segments | None, propose: Callable[[], Segments]) -> Segments:
    """The labels, checked or not. `propose` runs a model, and is called only if they leave something unknown."""
    if labels is None:
        return propose()
    segments = filled(labels, propose()) if any(s.label == UNKNOWN for s in labels) else labels
    return Segments((s for s in segments if s.label or s.title), meta=labels.meta)


def _proposed_within(stretch: Segment, proposals: Segments) -> list[Segment]:
    margin = min(SLIVER, stretch.duration / 2)
    first, last = stretch.start + margin, stretch.end - margin
    return [
        replace(
            proposal,
            start=stretch.start if proposal.start <= first else proposal.start,
            end=stretch.end if proposal.end >= last else proposal.end,
            confidence=proposal.confidence if proposal.start >= stretch.start - SLIVER else None,
            checked=False,
            start_checked=stretch.start_checked and proposal.start <= first,
            notes=stretch.notes if proposal.start <= first else {},
        )
        for proposal in proposals
        if proposal.end > first and (proposal.start < last or proposal.start <= first)
    ]
