"""What series of log-odds say of the label at each moment."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Floats, Series

SURE = 4.0
"""The most log-odds that a sample may claim."""
HOLD = 12.0
"""The seconds for which a sample speaks, if no other follows sooner."""
SENTENCE_SECONDS = 4.0
"""Log-odds count once for each so many seconds."""
DOUBT = 0.1
"""Log-odds against each unusual label, so that it does not spread into time that nothing speaks for."""


def summed_evidence(witnesses: Mapping[str, Series], labels: Sequence[str], times: Floats, *, lean: float) -> Floats:
    """The evidence from 0 to each time for each label against the first, shape (times, labels).

    `witnesses` gives, for a label, the series that has a column of that name. `lean` is added to its log-odds.
    """
    summed = np.zeros((len(times), len(labels)))
    for column, label in enumerate(labels[1:], 1):
        series = witnesses.get(label)
        summed[:, column] = (
            _integral(series.starts, series.column(label) + lean, times) if series else 0
        ) - DOUBT * times
    return summed / SENTENCE_SECONDS


def _integral(starts: Floats, log_odds: Floats, times: Floats) -> Floats:
    held = np.minimum(np.diff(starts, append=np.inf), HOLD)
    totals = np.r_[0, np.cumsum(np.clip(np.nan_to_num(log_odds), -SURE, SURE) * held)]
    edges = np.column_stack([starts, starts + held]).ravel()
    return np.asarray(np.interp(times, edges, np.column_stack([totals[:-1], totals[1:]]).ravel()))
