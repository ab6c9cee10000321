"""Praat, ELAN and video editors keep things in tiers, inside which nothing overlaps."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cuefuse import Segment, Segments, headings

TITLE_TIER, LABEL_TIER = "title", "label"
SEGMENTATION_TIERS = {"chapter", "chapters", "story", "stories", "topic", "topics", "section", "sections", "segments"}


def without_overlaps(segments: Iterable[Segment]) -> list[list[Segment]]:
    """The segments, to the millisecond, in as few tiers as hold them. There is always one."""
    tiers: list[list[Segment]] = [[]]
    for exact in segments:
        segment = replace(exact, start=round(exact.start, 3), end=round(exact.end, 3))
        free = (tier for tier in tiers if not tier or _follows(segment, tier[-1]))
        if (tier := next(free, None)) is None:
            tiers.append(tier := [])
        tier.append(segment)
    return tiers


def tier_names(number: int) -> tuple[str, str]:
    """The names of the tiers for titles and for labels, counting pairs from 1."""
    ending = f" {number}" if number > 1 else ""
    return TITLE_TIER + ending, LABEL_TIER + ending


def segments_of(tiers: Sequence[tuple[str, list[Segment]]]) -> Segments:
    """Named tiers, whose segments have their text as the title, as one set of labels.

    Tiers of titles and labels are read together. Otherwise a tier with a name like "chapters" is read alone, and
    failing that every tier is, each as the label of its own segments. Points that are read alone are starts.
    """
    filled = [(name, [segment for segment in tier if segment.title]) for name, tier in tiers]
    filled = [(name, tier) for name, tier in filled if tier]
    by_name = {name.lower(): tier for name, tier in filled}
    if titled := [name for name in by_name if name.partition(" ")[0] == TITLE_TIER]:
        pairs = ((by_name[name], by_name.get(name.replace(TITLE_TIER, LABEL_TIER, 1), [])) for name in titled)
        return Segments(
            headings.from_headings(segment for titles, labels in pairs for segment in _labelled(titles, labels))
        )
    filled = [(name, tier) for name, tier in filled if name.lower() in SEGMENTATION_TIERS][:1] or filled
    if len(filled) == 1:
        tier = filled[0][1]
        are_starts = not any(segment.duration for segment in tier)
        return Segments(headings.from_headings(replace(s, end=math.inf) if are_starts else s for s in tier))
    return Segments(replace(segment, label=name) for name, tier in filled for segment in tier)


def _follows(segment: Segment, before: Segment) -> bool:
    return segment.start >= before.end and segment.start > before.start


def _labelled(titles: list[Segment], labels: list[Segment]) -> Iterable[Segment]:
    """By the label at each one's middle, since a person may have moved a boundary in one tier only."""
    labels = sorted(labels, key=lambda label: label.start)
    starts = [label.start for label in labels]
    for segment in titles:
        middle = (segment.start + segment.end) / 2
        index = bisect_right(starts, middle) - 1
        is_labelled = index >= 0 and middle <= labels[index].end
        yield replace(segment, label=headings.label_named(labels[index].title)) if is_labelled else segment
