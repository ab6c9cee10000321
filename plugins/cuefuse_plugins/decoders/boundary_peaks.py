"""From each candidate's log-odds to the places where a boundary may be, and how sure one can be of each."""

from dataclasses import dataclass

import numpy as np

from cuefuse import Array, Floats, Scores, State, probability
from cuefuse.toolkit.peaks import highest_apart

RADII = np.array([0.0, 0.33, 0.66, 1.0])
SHARES = np.array([0.1, 0.1, 0.1, 0.7])
"""Nested windows, as multiples of the tolerance, and their weights. The inner ones favour the likeliest sentence."""
NEGLIGIBLE = 1e-3
UNFITTED: State = {"scale": 1.2, "power": 1.0, "f1": 0.6}
PRIOR_BOUNDARIES = 10


@dataclass(frozen=True)
class BoundaryPeaks:
    """For each candidate, the expected number of boundaries `near` it, and those that are its `own`.

    Each peak owns all that is near it and that no higher peak took, so that no boundary is counted twice.
    """

    times: Floats
    near: Floats
    own: Floats
    is_peak: Array

    @classmethod
    def of(cls, scores: Scores, *, tolerance: float, certain: float = 1.0) -> "BoundaryPeaks":
        """A candidate likelier than `certain` lends nothing to others, or a peak would fall between two such."""
        times = scores.starts
        chances = np.nan_to_num(probability(scores.log_odds[:, 0]))
        reaches = RADII[:, None] * tolerance
        firsts, lasts = np.searchsorted(times, times - reaches), np.searchsorted(times, times + reaches, side="right")

        def gathered(left: Floats) -> Floats:
            totals = np.concatenate([[0], np.cumsum(left)])
            return np.asarray(SHARES @ (totals[lasts] - totals[firsts]))

        def pooled(left: Floats) -> Floats:
            return gathered(left * (chances <= certain)) + left * (chances > certain)

        own, is_peak = chances.copy(), np.zeros(len(times), dtype=bool)
        possible = np.where(chances > 0, chances, np.nan)
        for row, expected in highest_apart(times, possible, reach=tolerance, pooling=pooled):
            if expected <= NEGLIGIBLE:
                break
            own[row], is_peak[row] = expected, True
        return cls(times, gathered(chances), own, is_peak)


def confidence(calibration: State, expected: Floats) -> Floats:
    """The probability of a true boundary within the tolerance, where `expected` boundaries are thought to be."""
    chance = -np.expm1(-calibration["scale"] * np.maximum(expected, 0) ** calibration["power"])
    return np.asarray(np.clip(chance, 1e-4, 0.99))


def calibrate(expected: Floats, hits: Floats, *, boundaries: int, start: State) -> State:
    """Fits `confidence` to out-of-fold peaks, drawn towards `start`, and notes the F1 that they reach."""
    scales, powers = np.geomspace(0.3, 5, 41), np.linspace(0.5, 1.8, 14)

    def loss(trial: State) -> float:
        chance = confidence(trial, expected)
        penalty = sum(np.log(trial[name] / start[name]) ** 2 for name in trial)
        return float(10 * penalty - hits @ np.log(chance) - (1 - hits) @ np.log1p(-chance))

    best = min(({"scale": float(scale), "power": float(power)} for scale in scales for power in powers), key=loss)
    return best | {"f1": _best_f1(hits[np.argsort(-expected)], boundaries, usual=start["f1"])}


def _best_f1(ranked_hits: Floats, boundaries: float, *, usual: float) -> float:
    """The F1 of the best number to keep, with a prior of a few boundaries that are found as well as `usual`."""
    hits = np.r_[0, np.cumsum(ranked_hits)] + usual * PRIOR_BOUNDARIES
    return float((2 * hits / (np.arange(len(hits)) + boundaries + 2 * PRIOR_BOUNDARIES)).max())


def threshold(calibration: State, confidences: Floats) -> float:
    """The confidence from which a boundary raises the expected F1: half of that F1.

    It is worked out for each recording, so an unfamiliar show, where nothing is sure, still gets its likeliest.
    """
    return _best_f1(-np.sort(-confidences), confidences.sum(), usual=calibration["f1"]) / 2
