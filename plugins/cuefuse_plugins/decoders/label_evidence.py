"""What series of log-odds say of the label at each moment."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Floats, Series, probability

MOST_LOG_ODDS = 4.0
"""The most log-odds that a sample may claim."""
HOLD = 12.0
"""The seconds for which a sample speaks, if no other follows sooner."""
SENTENCE_SECONDS = 4.0
"""Log-odds count once for each so many seconds."""
HANDICAP = 0.1
"""Log-odds against each unusual label, so that it does not spread into time that nothing speaks for."""


def summed_evidence(odds: Mapping[str, Series], labels: Sequence[str], times: Floats, *, lean: float) -> Floats:
    """The evidence from 0 to each time for each label against the first, shape (times, labels).

    `odds` gives, for a label, the series that has a column of that name. `lean` is added to its log-odds.
    """
    summed = np.zeros((len(times), len(labels)))
    for column, label in enumerate(labels[1:], 1):
        series = odds.get(label)
        summed[:, column] = -HANDICAP * times
        if series:
            claimed = np.clip(np.nan_to_num(series.column(label) + lean), -MOST_LOG_ODDS, MOST_LOG_ODDS)
            summed[:, column] += _integral(series.starts, claimed, times)
    return summed / SENTENCE_SECONDS


def label_chances(odds: Mapping[str, Series], labels: Sequence[str], edges: Floats) -> Floats:
    """Between each edge and the next, each label's mean probability over the time that is spoken for.

    Where nothing speaks, it is the first label's. The shape is (stretches, labels).
    """
    chances = np.zeros((len(edges) - 1, len(labels)))
    for column, label in enumerate(labels[1:], 1):
        series, log_odds = odds[label], odds[label].column(label)
        total, seconds = (
            np.diff(_integral(series.starts, values, edges))
            for values in (np.nan_to_num(probability(log_odds)), np.isfinite(log_odds))
        )
        chances[:, column] = total / np.maximum(seconds, 1e-6)
    chances[:, 0] = np.prod(1 - chances[:, 1:], axis=1)
    return chances.clip(0, 1)


def _integral(starts: Floats, values: Floats, times: Floats) -> Floats:
    held = np.minimum(np.diff(starts, append=np.inf), HOLD)
    totals = np.r_[0, np.cumsum(values * held)]
    edges = np.column_stack([starts, starts + held]).ravel()
    return np.asarray(np.interp(times, edges, np.column_stack([totals[:-1], totals[1:]]).ravel()))
