"""A recording's labels, checked against it before anything is decoded."""

import math
from dataclasses import replace
from itertools import pairwise

from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.source import Source
from cuefuse.io.exchange.reading import read_labels
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segment, Segments

ROUNDING = 1.0
"""Times typed as whole seconds may overlap, or pass the end, by this much."""
UNSPOKEN_END = 300.0
"""How long a recording known only by its transcript may go on after its last words, in seconds."""


def labels_of(source: Source, *, registry: Registry, may_overlap: bool) -> Segments | None:
    """From the label file, the index or the media's own chapters, in that order; None when there are none.

    They count as checked unless they say otherwise.
    """
    recording, duration = source.recording, source.info.duration
    if recording.labels:
        media = source.info if recording.media else None
        labels = read_labels(recording.labels, registry=registry, encoding=recording.encoding, media=media)
    elif recording.clip_label:
        return Segments([Segment(0.0, duration, recording.clip_label, checked=True)])
    elif not recording.media or not (labels := source.media.chapters()):
        return None
    # A list of breaks implies a last story, which is none if the last break ends the recording.
    ended = (s for s in labels if not (math.isinf(s.end) and abs(s.start - duration) <= ROUNDING))
    labels = Segments((replace(s, checked=s.checked is not False) for s in ended), meta=labels.meta).closed_at(duration)

    def refuse(segment: Segment, cause: str) -> CuefuseError:
        line = f", line {segment.line}" if segment.line else ""
        where = f"{recording.labels or recording.media}{line}"
        return CuefuseError(f"{where}: the label from {segment.start:g} to {segment.end:g} s {cause}.")

    for segment in labels:
        if segment.end > duration + (ROUNDING if recording.media else UNSPOKEN_END):
            raise refuse(segment, f"lies past the end of {recording.path.name}, at {duration:.1f} s")
    for earlier, later in () if may_overlap else pairwise(labels):
        if later.start < earlier.end - ROUNDING:
            raise refuse(later, f"overlaps the one before it, which ends at {earlier.end:g} s")
    return labels
