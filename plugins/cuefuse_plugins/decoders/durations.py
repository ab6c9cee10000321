"""The decoder that weighs boundaries, labels and lengths together."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    STORY,
    Array,
    Controls,
    Decoder,
    Example,
    Floats,
    Needs,
    Scores,
    Segment,
    Segments,
    Series,
    State,
    TrackName,
    Tracks,
    clock,
)
from cuefuse.toolkit.targets import checked_boundaries, is_checked, labels_by_time
from cuefuse_plugins.decoders.best_path import Lattice
from cuefuse_plugins.decoders.boundary_peaks import UNFITTED, BoundaryPeaks, calibrate, confidence, threshold
from cuefuse_plugins.decoders.evenness import count_in_an_hour, evened
from cuefuse_plugins.decoders.label_counts import count_label, length_gains, may_repeat, usual_length
from cuefuse_plugins.decoders.label_evidence import label_chances, summed_evidence
from cuefuse_plugins.decoders.snapping import snapped


def _log_odds(chance: Floats | float) -> Floats:
    return np.asarray(np.log(chance) - np.log1p(-chance))


class Durations(Decoder):
    """The best whole segmentation, given boundary scores, label scores and each label's learned lengths.

    It aims at the highest expected F1 within the tolerance. A segment's confidence is the probability that a true
    boundary lies that near to its start, calibrated on out-of-fold scores. Its label confidence is the mean
    probability that `labels` give its label.
    """

    name = "durations"
    default = True
    tolerance: float = Field(5.0, gt=0, le=600, description="Seconds within which a boundary counts as found.")
    shortest: float = Field(3.0, ge=0, le=86_400, description="The shortest segment, in seconds.")
    labels: tuple[TrackName, ...] = Field(
        (),
        max_length=20,
        description="Series of log-odds, a column for each unusual label. The first to have a label speaks for it.",
    )
    detail: float = Field(0.0, ge=-10, le=10, description="Log-odds added for each boundary, besides the user's own.")
    lean: float = Field(0.0, ge=-10, le=10, description="Log-odds added in favour of the unusual labels.")
    least: float = Field(0.0, ge=0, le=1, description="The least probability at which a segment gets an unusual label.")
    length_weight: float = Field(0.5, ge=0, le=10, description="How much the learned lengths count.")
    evenness: float = Field(
        0.0, ge=0, le=1, description="How far the boundaries are drawn towards their usual number, evenly spread."
    )
    certain: float = Field(
        1.0, ge=0.5, le=1, description="A candidate likelier than this is never moved off its place."
    )
    switch: float = Field(2.0, ge=0, le=100, description="The cost in log-odds of changing label.")
    cuts: TrackName | None = Field(None, description="Boundaries move onto the starts of this track, such as shots.")
    pauses: TrackName | None = Field(None, description="Where there is no cut, they move into these spans.")
    snap: float = Field(1.5, ge=0, le=60, description="How many seconds a boundary may move to a cut or a pause.")

    def wants(self) -> Sequence[Needs]:
        edges = [Needs(name, optional=True) for name in (self.cuts, self.pauses) if name]
        return [*(Needs(name, Series, optional=True) for name in self.labels), *edges]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        truths, start = [example.labels for example in examples], start or {}
        scored = [(e, e.scores) for e in examples if e.scores and not np.isnan(e.scores.log_odds).all()]
        labels = labels_by_time(truths)
        hourly = count_in_an_hour(examples, start=start.get("hourly"))
        state = {
            "hourly": hourly,
            "labels": labels,
            "label_counts": [count_label(truths, label) for label in labels],
            "calibration": self._calibrated(scored, hourly, start.get("calibration", UNFITTED)),
        }
        guesses = [self.decode(state, scores, example.tracks, Controls()) for example, scores in scored]
        truths = [example.labels for example, _ in scored] or truths  # of a large set, only a part is scored
        counts = [count_label(truths, label, guesses=guesses, start=_counts_of(start, label)) for label in labels]
        return state | {"label_counts": counts}

    def _peaks(self, scores: Scores, tracks: Tracks, hourly: float | None) -> BoundaryPeaks:
        scores = evened(scores, tracks.duration, hourly=hourly, strength=self.evenness)
        return BoundaryPeaks.of(scores, tolerance=self.tolerance, certain=self.certain)

    def _calibrated(self, scored: Sequence[tuple[Example, Scores]], hourly: float | None, start: State) -> State:
        expected: list[Floats] = [np.empty(0)]
        hits: list[Floats] = [np.empty(0)]
        boundaries = 0
        for example, scores in scored:
            found, truth = self._peaks(scores, example.tracks, hourly), checked_boundaries(example.labels)
            judged = found.is_peak & is_checked(found.times, example.labels)
            expected.append(found.own[judged])
            hits.append(self._hits(found.times[judged], found.own[judged], truth))
            boundaries += len(truth)
        return calibrate(np.concatenate(expected), np.concatenate(hits), boundaries=boundaries, start=start)

    def _hits(self, times: Floats, strengths: Floats, truth: Floats) -> Floats:
        """Each true boundary is credited to the strongest peak in reach that has none yet."""
        hits = np.zeros(len(times))
        for boundary in truth:
            free = (np.abs(times - boundary) <= self.tolerance) & (hits == 0)
            if free.any():
                hits[(strengths * free).argmax()] = 1
        return hits

    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments:
        calibration = state.get("calibration", UNFITTED)
        present = [
            series for name in reversed(self.labels) if (series := tracks.optional(name, Series)) and len(series)
        ]
        evidence = {label: series for series in present for label in series.columns}
        labels = list(dict.fromkeys([*(state.get("labels") or [STORY])[:1], *sorted(evidence)]))
        counts = [_counts_of(state, label) or count_label([], label) for label in labels]
        found = self._peaks(scores, tracks, state.get("hourly"))
        places, times = self._places(found, summed_evidence(evidence, labels, found.times, lean=self.lean), tracks)
        sure = confidence(calibration, found.own)
        gains = _log_odds(sure[places]) - _log_odds(threshold(calibration, sure[found.is_peak]))
        edges, spoken = np.r_[0, times, tracks.duration], np.r_[0, found.times[places], tracks.duration]
        lattice = Lattice(
            times=edges,
            gains=np.r_[0, gains, 0],
            evidence=summed_evidence(evidence, labels, spoken, lean=self.lean),
            lengths=self.length_weight * np.array([length_gains(own) for own in counts]),
            transitions=self._transitions(counts),
            shortest=self.shortest if controls.shortest is None else controls.shortest,
        )
        while True:
            path = (
                lattice.best_of_about(controls.count) if controls.count else lattice.best(self.detail + controls.detail)
            )
            firsts, kinds = np.array(path).T
            lasts = np.append(firsts[1:], len(edges) - 1)
            chances = label_chances(evidence, labels, spoken[np.append(firsts, -1)])[np.arange(len(path)), kinds]
            doubtful = (kinds > 0) & (chances < self.least)
            if not doubtful.any():
                break
            lattice = lattice.without(firsts[doubtful], lasts[doubtful], kinds[doubtful])
        shown = np.r_[1, confidence(calibration, np.where(found.is_peak, found.own, found.near))[places]]
        return Segments(
            Segment(
                float(edges[first]),
                float(edges[last]),
                labels[kind],
                confidence=round(float(shown[first]), 3),
                label_confidence=round(float(chance), 3) if evidence else None,
            )
            for first, last, kind, chance in zip(firsts, lasts, kinds, chances, strict=True)
        )

    def _transitions(self, counts: Sequence[State]) -> Floats:
        """What it is worth for each label to follow each. Where no other label can be told, the usual one repeats."""
        allowed = [len(counts) == 1 or may_repeat(own, usual=not index) for index, own in enumerate(counts)]
        transitions = np.full((len(counts), len(counts)), -self.switch)
        np.fill_diagonal(transitions, np.where(allowed, 0, -np.inf))
        return transitions

    def _places(self, found: BoundaryPeaks, evidence: Floats, tracks: Tracks) -> tuple[Array, Floats]:
        """The candidates worth weighing (the peaks, and those near a change of label) and their snapped times."""
        leading = np.diff(evidence, axis=0).argmax(axis=1)
        changes = np.flatnonzero(np.diff(leading)) + 1
        nearby = (changes[:, None] + np.arange(-2, 3)).clip(0, len(found.times) - 1)
        places = np.union1d(np.flatnonzero(found.is_peak), nearby)
        places = places[np.argsort(-found.own[places], kind="stable")]  # of two that snap together, the stronger stays
        cuts, pauses = tracks.get(self.cuts or ""), tracks.get(self.pauses or "")
        times = snapped(found.times[places], cuts=cuts, pauses=pauses, reach=self.snap).round(3)
        times, kept = np.unique(times, return_index=True)
        inside = (times > 0) & (times < tracks.duration)
        return places[kept][inside], times[inside]

    def describe(self, state: State) -> list[str]:
        lines = []
        for index, label in enumerate(state.get("labels", ())):
            counts = state["label_counts"][index]
            follows = "may follow" if may_repeat(counts, usual=not index) else "never follows"
            lines.append(f"{label}: usually lasts {clock(usual_length(counts))}, and {follows} another {label}")
        return lines


def _counts_of(state: State, label: str) -> State | None:
    return dict(zip(state.get("labels", ()), state.get("label_counts", ()), strict=True)).get(label)
