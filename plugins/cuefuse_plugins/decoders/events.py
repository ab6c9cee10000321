"""Finds the spans of each label. Events may leave gaps, and overlap unless their labels exclude each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from pydantic import Field

from cuefuse import (
    UNKNOWN,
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
SLIP = 0.02
"""The share of the rarer label's time by which two labels may overlap, and still be meant to exclude each other."""
Pairs = Sequence[tuple[str, str]]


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
    exclusive: bool | None = Field(
        None, description="Whether labels exclude each other. By default, any two do that never overlap in training."
    )

    def are_exclusive(self, examples: Sequence[Example]) -> bool:
        return not self._overlapping(examples) if self.exclusive is None else self.exclusive

    def _overlapping(self, examples: Sequence[Example]) -> list[list[str]]:
        """The pairs of labels that were given to the same moments."""
        seconds: defaultdict[tuple[str, str], float] = defaultdict(float)
        for example in examples:
            spans = {label: example.labels.intervals(label) for label in {s.label for s in example.labels} - {UNKNOWN}}
            for a, b in combinations_with_replacement(sorted(spans), 2):
                seconds[a, b] += float(intervals.covered(spans[a], *spans[b].T).sum())
        return sorted([a, b] for a, b in seconds if a != b and seconds[a, b] > SLIP * min(seconds[a, a], seconds[b, b]))

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        """For each label, the threshold and cost with the best F1 of spans and of seconds together."""
        scored = [(example.labels, example.scores) for example in examples if example.scores]
        tried = self._settings()
        clips = [len(truth) == len(scores.starts) == 1 for truth, scores in scored]
        state: State = {
            "one_label": bool(clips) and all(clips),
            "labels": {},
            "overlapping": self._overlapping(examples),
        }
        if state["one_label"]:
            return state
        for label in sorted({label for _, scores in scored for label in scores.labels}):
            counts = np.zeros((len(tried), 2, len(Counts._fields)))
            for truth, scores in scored:
                for setting, path in enumerate(self._paths(scores, label, tried).T):
                    found = self._events(scores, label, path)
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
        inside = {}
        for label in scores.labels:
            threshold, cost = state.get("labels", {}).get(label, self._settings()[0])
            inside[label] = self._paths(scores, label, np.array([[threshold - controls.detail, cost]]))[:, 0]
        rivals = [pair for pair in combinations(scores.labels, 2) if self._are_rivals(state, *pair)]
        inside = _contested(inside, rivals, dict(zip(scores.labels, np.nan_to_num(scores.log_odds).T, strict=True)))
        events = [event for label, path in inside.items() for event in self._events(scores, label, path)]
        events = _ended_in_time(events, rivals, tracks.duration)
        events = [event for event in events if event.duration > 0 and event.duration >= (controls.shortest or 0)]
        surest = sorted(events, key=lambda event: -(event.confidence or 0))[: controls.count]
        return Segments(sorted(surest, key=lambda event: event.label))

    def describe(self, state: State) -> list[str]:
        if state.get("one_label"):
            return ["each clip gets its one likeliest label"]
        return [f"{a} and {b} may overlap" for a, b in state.get("overlapping", ())] + [
            f"{label}: an event must gather {cost:g} log-odds above a threshold of {threshold:g}"
            for label, (threshold, cost) in state.get("labels", {}).items()
        ]

    def _settings(self) -> Floats:
        """Rows of (threshold, cost)."""
        thresholds = THRESHOLDS if self.threshold is None else [self.threshold]
        return np.array(list(product(thresholds, COSTS if self.cost is None else [self.cost])))

    def _are_rivals(self, state: State, *pair: str) -> bool:
        if self.exclusive is None:
            return "overlapping" in state and sorted(pair) not in state["overlapping"]
        return self.exclusive

    def _opens(self, scores: Scores) -> Array:
        """Whether each row follows a gap that no event crosses."""
        return np.asarray(scores.starts > np.r_[-np.inf, np.maximum.accumulate(scores.ends)][:-1] + self.bridge)

    def _paths(self, scores: Scores, label: str, settings: Floats) -> Array:
        """Whether each row lies in an event of the label, with a column for each setting."""
        log_odds = scores.log_odds[:, scores.labels.index(label)]
        # A recording that is one candidate, such as a clip, has no stray moments to guard against.
        costs = settings[:, 1] * (len(log_odds) > 1)
        return best_runs(np.nan_to_num(log_odds[:, None] - settings[:, 0]), costs, self._opens(scores))

    def _events(self, scores: Scores, label: str, path: Array) -> Segments:
        chances, opens = probability(scores.log_odds[:, scores.labels.index(label)]), self._opens(scores)

        def event(rows: Array) -> Segment:
            start, end = float(scores.starts[rows[0]]), float(scores.ends[rows].max())
            chance = float(np.nanmean(chances[rows]))
            return Segment(start, end, label, confidence=chance, label_confidence=chance)

        return Segments(
            event(rows)
            for first, last in intervals.runs(path)
            for rows in np.split(np.arange(first, last), np.flatnonzero(opens[first + 1 : last]) + 1)
            if not np.isnan(chances[rows]).all()
        )


def _contested(inside: dict[str, Array], rivals: Pairs, log_odds: dict[str, Floats]) -> dict[str, Array]:
    """Each stretch that two rival labels claim is split between them, or left to one, whichever scores highest."""
    kept = {label: path.copy() for label, path in inside.items()}
    for pair in rivals:
        for first, last in intervals.runs(kept[pair[0]] & kept[pair[1]]):
            lead = np.r_[0, np.cumsum((log_odds[pair[0]] - log_odds[pair[1]])[first:last])]
            early, late = pair if lead.max() >= lead[-1] - lead.min() else pair[::-1]
            split = first + (lead.argmax() if early == pair[0] else lead.argmin())
            kept[late][first:split] = kept[early][split:last] = False
    return kept


def _ended_in_time(events: list[Segment], rivals: Pairs, duration: float) -> list[Segment]:
    """Candidates such as sentences may overlap, so an event ends no later than the next of a rival label starts."""
    following: dict[str, float] = {}
    ended = []
    for event in sorted(events, key=lambda event: -event.start):
        limits = [following.get(label, duration) for pair in rivals if event.label in pair for label in pair]
        ended.append(replace(event, end=min(event.end, duration, *limits)))
        following[event.label] = event.start
    return ended[::-1]
