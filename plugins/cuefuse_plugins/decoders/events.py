"""Finds the spans of each label on its own, so that events may overlap or leave gaps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from pydantic import Field

from cuefuse import (
    Array,
    Controls,
    Counts,
    Decoder,
    Example,
    Floats,
    Scores,
    Segment,
    Segments,
    State,
    Tracks,
    intervals,
    probability,
    second_counts,
    span_counts,
)
from cuefuse.toolkit.peaks import best_runs

# The plainest first, since the first of several equally good settings is kept.
THRESHOLDS = (0.0, -1.0, 1.0, -2.0, 2.0)
COSTS = (2.0, 0.0, 5.0, 10.0)


class Events(Decoder):
    """Detects the spans of each label, which may overlap or leave gaps.

    An event gains its candidates' log-odds above a threshold, and pays a cost to open. The best set of events is
    found exactly, so a weak moment does not break an event and a stray one does not make one. Where training
    had whole clips with one label each, a clip gets its likeliest label.
    """

    name = "events"
    detects = True
    default = True

    threshold: float | None = Field(
        None, ge=-20, le=20, description="The log-odds above which a candidate supports an event. By default learned."
    )
    cost: float | None = Field(
        None, ge=0, le=1000, description="The log-odds that an event must gather to be reported. By default learned."
    )
    bridge: float = Field(5.0, ge=0, le=3600, description="An event runs on over so many seconds with no candidate.")

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        """For each label, the threshold and cost with the best F1 of spans and of seconds together."""
        scored = [(example.labels, example.scores) for example in examples if example.scores]
        tried = self._settings()
        clips = [len(truth) == len(scores.starts) == 1 for truth, scores in scored]
        state: State = {"one_label": bool(clips) and all(clips), "labels": {}}
        for label in sorted({label for _, scores in scored for label in scores.labels}):
            counts = np.zeros((len(tried), 2, len(Counts._fields)))
            for truth, scores in scored:
                for setting, found in enumerate(self._events(scores, label, tried)):
                    counts[setting] += span_counts(truth, found, label), second_counts(truth, found, label)
            best = np.argmax([Counts(*spans).f1 + Counts(*seconds).f1 for spans, seconds in counts])
            state["labels"][label] = tried[best].tolist()
        return state

    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments:
        if state.get("one_label") and len(scores.starts) == 1 and not np.isnan(scores.log_odds).all():
            best = np.nanargmax(scores.log_odds[0])
            confidence = float(probability(scores.log_odds[0, best]))
            return Segments(
                [Segment(0.0, tracks.duration, scores.labels[best], confidence=confidence, label_confidence=confidence)]
            )
        events: list[Segment] = []
        for label in scores.labels:
            threshold, cost = state.get("labels", {}).get(label, self._settings()[0])
            [found] = self._events(scores, label, np.array([[threshold - controls.detail, cost]]))
            events += [replace(event, end=min(event.end, tracks.duration)) for event in found]
        events = [event for event in events if event.duration > 0 and event.duration >= (controls.shortest or 0)]
        surest = sorted(events, key=lambda event: -(event.confidence or 0))[: controls.count]
        return Segments(sorted(surest, key=lambda event: event.label))

    def describe(self, state: State) -> list[str]:
        if state.get("one_label"):
            return ["each clip gets its one likeliest label"]
        return [
            f"{label}: an event must gather {cost:g} log-odds above a threshold of {threshold:g}"
            for label, (threshold, cost) in state.get("labels", {}).items()
        ]

    def _settings(self) -> Floats:
        """Rows of (threshold, cost)."""
        thresholds = THRESHOLDS if self.threshold is None else [self.threshold]
        return np.array(list(product(thresholds, COSTS if self.cost is None else [self.cost])))

    def _events(self, scores: Scores, label: str, settings: Floats) -> list[Segments]:
        """The label's events under each setting."""
        if not len(scores.starts):
            return [Segments()] * len(settings)
        log_odds = scores.log_odds[:, scores.labels.index(label)]
        opens = np.r_[True, scores.starts[1:] > np.maximum.accumulate(scores.ends)[:-1] + self.bridge]
        # A recording that is one candidate, such as a clip, has no stray moments to guard against.
        costs = settings[:, 1] * (len(log_odds) > 1)
        inside = best_runs(np.nan_to_num(log_odds[:, None] - settings[:, 0]), costs, opens)
        chances = probability(log_odds)

        def event(rows: Array) -> Segment:
            start, end = float(scores.starts[rows[0]]), float(scores.ends[rows].max())
            chance = float(np.nanmean(chances[rows]))
            return Segment(start, end, label, confidence=chance, label_confidence=chance)

        return [
            Segments(
                event(rows)
                for first, last in intervals.runs(path)
                for rows in np.split(np.arange(first, last), np.flatnonzero(opens[first + 1 : last]) + 1)
            )
            for path in inside.T
        ]
