"""Draws boundary scores towards the usual number of segments, spread over the whole recording.

On an unfamiliar show the scores rank places well, but their level depends on the speakers more than on the chapters.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuefuse import UNKNOWN, Example, Scores, probability
from cuefuse.toolkit.targets import checked_boundaries

HOUR = 3600
GROWTH = 0.4
"""The number of chapters grows as this power of a recording's length, since longer ones have longer chapters."""
LOCAL_SHARE = 0.5
"""How much of the difference between a busy stretch and a quiet one is taken away."""
LARGEST_SHIFT = 2.0
SHORT = 600
"""The shorter a recording is than so many seconds, the more it is left to its own scores."""


def count_in_an_hour(examples: Sequence[Example], *, start: float | None = None) -> float | None:
    """The usual number of boundaries in a recording of one hour. `start` counts for one recording."""
    found, weight = (np.log(start), 1.0) if start else (0.0, 0.0)
    for example in examples:
        duration, count = example.tracks.duration, len(checked_boundaries(example.labels))
        checked = 1 - np.diff(example.labels.closed_at(duration).intervals(UNKNOWN)).sum() / duration if count else 0
        if checked > 0:
            found += checked * np.log(count / checked / (duration / HOUR) ** GROWTH)
            weight += checked
    return float(np.exp(found / weight)) if weight else None


def evened(scores: Scores, duration: float, *, hourly: float | None, strength: float) -> Scores:
    """At full `strength`, the probabilities add up to about the usual count for this `duration`."""
    times, chances = scores.starts, np.nan_to_num(probability(scores.log_odds[:, 0]))
    if not (strength and hourly and duration and chances.any()):
        return scores
    count = hourly * (duration / HOUR) ** GROWTH
    firsts, lasts = (np.clip(times + side * duration / count, 0, duration) for side in (-1, 1))
    totals = np.r_[0, np.cumsum(chances)]
    nearby = totals[np.searchsorted(times, lasts, side="right")] - totals[np.searchsorted(times, firsts)]
    factors = (nearby / np.maximum(lasts - firsts, 1) + 1e-9) ** -LOCAL_SHARE
    shifts = np.log(factors * count / (factors @ chances)).clip(-LARGEST_SHIFT, LARGEST_SHIFT)
    return replace(scores, log_odds=scores.log_odds + strength * min(1, duration / SHORT) * shifts[:, None])
