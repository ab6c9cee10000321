"""Simple decoders, with no labels or lengths. The baselines are made of them."""

from collections.abc import Sequence
from itertools import islice, pairwise, product

import numpy as np
from pydantic import Field

from cuefuse import (
    BOUNDARY,
    STORY,
    UNKNOWN,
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
    match_times,
)
from cuefuse.toolkit.peaks import highest_apart
from cuefuse.toolkit.targets import checked_boundaries, is_checked, labels_by_time

SPACINGS = (5.0, 15.0, 30.0, 60.0, 120.0)
RATE_FACTORS = (0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
"""What tuning tries: seconds between boundaries, and multiples of the labels' own rate."""
UNTUNED_LENGTH = 180.0


def _usual(examples: Sequence[Example]) -> State:
    """The commonest label, and the mean seconds between boundaries."""
    segmentations = [example.labels for example in examples]
    lengths = [segment.duration for labels in segmentations for segment in labels if segment.label != UNKNOWN]
    return {
        "label": next(iter(labels_by_time(segmentations)), STORY),
        "length": float(np.mean(lengths or UNTUNED_LENGTH)),
    }


def _wanted(state: State, duration: float, controls: Controls) -> int:
    """How many segments."""
    return controls.count or max(1, round(duration / state.get("length", UNTUNED_LENGTH) * 2**controls.detail))


def _cut_at(times: Floats, duration: float, state: State) -> Segments:
    edges = [0.0, *np.sort(times).tolist(), duration]
    return Segments(Segment(start, end, state.get("label", STORY)) for start, end in pairwise(edges))


def _highest(times: Floats, heights: Floats, *, duration: float, spacing: float, most: int) -> Floats:
    """The times of the highest points, highest first, each at least `spacing` from the others and from both ends."""
    spacing = max(spacing, 1e-3)
    inner = np.where((times >= spacing) & (times <= duration - spacing) & (heights > -np.inf), heights, np.nan)
    return times[[row for row, _ in islice(highest_apart(times, inner, reach=spacing - 1e-9), most)]]


class EqualSpacing(Decoder):
    """Segments of one length, whatever the recording holds. Training sets it to the labels' mean length."""

    name = "equal_spacing"

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        return _usual(examples)

    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments:
        most = max(1, int(tracks.duration / max(controls.shortest or 0, 1)))
        count = min(_wanted(state, tracks.duration, controls), most)
        return _cut_at(np.arange(1, count) * tracks.duration / count, tracks.duration, state)


class Peaks(Decoder):
    """Boundaries at the highest peaks of the scores, or of a track: so many an hour, and some way apart.

    Training picks the rate, the spacing and, of a series, the column that give the best F1.
    """

    name = "peaks"
    track: TrackName | None = Field(
        None, description="A track whose values are read, at the end of each row, in place of the fused scores."
    )
    tolerance: float = Field(5.0, gt=0, le=600, description="Seconds within which a boundary counts as found.")

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.track, optional=True)] if self.track else []

    def _curves(self, scores: Scores | None, tracks: Tracks) -> tuple[Floats, dict[str, Floats]]:
        track = tracks.get(self.track or "")
        if isinstance(track, Series):
            return track.starts, dict(zip(track.columns, track.values.T, strict=True))
        if track:
            return track.stops, {BOUNDARY: getattr(track, "values", np.ones(len(track)))}
        return (scores.starts, {BOUNDARY: scores.log_odds[:, 0]}) if scores and not self.track else (np.empty(0), {})

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        usual = _usual(examples)
        lengths = usual["length"] / np.array(RATE_FACTORS)
        tallies: dict[tuple[str, float], Array] = {}  # for each length: twice the hits, and true plus found
        for example in examples:
            (times, curves), duration = self._curves(example.scores, example.tracks), example.tracks.duration
            truth, counts = (
                checked_boundaries(example.labels),
                np.maximum(np.round(duration / lengths).astype(int) - 1, 0),
            )
            for (column, heights), spacing in product(curves.items(), SPACINGS):
                picked = _highest(times, heights, duration=duration, spacing=spacing, most=counts.max())
                checked = is_checked(picked, example.labels)
                tally = tallies.setdefault((column, spacing), np.zeros((len(lengths), 2)))
                for row, count in enumerate(counts):
                    found = picked[:count][checked[:count]]
                    tally[row] += 2 * match_times(truth, found, tolerance=self.tolerance).hits, len(truth) + len(found)
        trials = [
            (hits / max(total, 1), {"column": column, "spacing": spacing, "length": float(length)})
            for (column, spacing), tally in tallies.items()
            for length, (hits, total) in zip(lengths, tally, strict=True)
        ]
        return usual | max(trials, key=lambda trial: trial[0])[1] if trials else usual

    def decode(self, state: State, scores: Scores, tracks: Tracks, controls: Controls) -> Segments:
        times, curves = self._curves(scores, tracks)
        heights = curves.get(state.get("column", ""), next(iter(curves.values()), times))
        spacing = state.get("spacing", 2 * self.tolerance) if controls.shortest is None else controls.shortest
        most = _wanted(state, tracks.duration, controls) - 1
        return _cut_at(
            _highest(times, heights, duration=tracks.duration, spacing=spacing, most=most), tracks.duration, state
        )
