"""Titles that a language model wrote."""

from collections.abc import Sequence

import numpy as np

from cuefuse import COMMERCIAL, Needs, Segments, State, Text, Titler, Tracks


def _matched(segments: Segments, proposed: Text) -> list[str]:
    """For each segment, the text of the proposed chapter that it shares most time with, if no segment shares more."""
    starts, ends = np.array([(segment.start, segment.end) for segment in segments]).T
    shared = np.minimum(ends[:, None], proposed.ends) - np.maximum(starts[:, None], proposed.starts)
    is_commercial = np.array([segment.label == COMMERCIAL for segment in segments])
    shared[is_commercial[:, None] != (np.array(proposed.labels) == COMMERCIAL)] = 0
    return [
        proposed.texts[best] if shared[row, best] > 0 and shared[:, best].argmax() == row else ""
        for row, best in enumerate(shared.argmax(axis=1))
    ]


class LlmTitles(Titler):
    """What the language model of --llm wrote for the chapter that a segment mostly is. No title is given twice."""

    name = "llm"

    def wants(self) -> Sequence[Needs]:
        return [Needs("llm_chapters", Text), Needs("llm_summaries", Text)]

    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        titles = _matched(segments, tracks.required("llm_chapters", Text))
        return [
            title if segment.label == COMMERCIAL or title not in titles[:row] else ""
            for row, (segment, title) in enumerate(zip(segments, titles, strict=True))
        ]

    def summaries(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        return _matched(segments, tracks.required("llm_summaries", Text))
