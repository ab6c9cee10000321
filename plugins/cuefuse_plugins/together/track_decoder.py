"""A decoder for pipelines whose answer is simply one of their tracks."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Controls, Decoder, Needs, Scores, Segment, Segments, Spans, State, TrackName, Tracks


class FromTrack(Decoder):
    """Reports the spans of a track as they are. Their values, from 0 to 1, become the confidences."""

    name = "from_track"
    detects = True
    track: TrackName = Field("jingle", description="The track of spans to report.")

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.track, Spans)]

    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments:
        spans = tracks.optional(self.track, Spans) or Spans(np.empty(0), np.empty(0))
        spans = spans.take(spans.ends - spans.starts >= (controls.shortest or 0))
        rows = zip(
            spans.starts.tolist(), spans.ends.tolist(), spans.labels, spans.values.clip(0, 1).tolist(), strict=True
        )
        return Segments(
            Segment(start, end, label or self.track, confidence=value, label_confidence=value)
            for start, end, label, value in sorted(rows, key=lambda row: -row[3])[: controls.count]
        )
