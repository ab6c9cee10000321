"""Chooses among a classifier's alternatives, from the scores that each gave to held-out rows."""

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.fusion.calibration import fit_calibration, rescaled

FEWEST_ROWS = 20
"""Fewer held-out rows cannot tell one alternative from another."""


def best_alternative(scores: Floats, y: Array) -> int:
    """The first, unless another's calibrated log-loss is lower by over a standard error.

    `scores` has shape (alternatives, rows, classes), and is NaN in rows that were not held out.
    """
    rows = np.flatnonzero(~np.isnan(scores[0, :, 0]))
    if len(scores) == 1 or len(rows) < FEWEST_ROWS:
        return 0
    logs = np.array([rescaled(fit_calibration("sigmoid", own, y), own)[rows, y[rows]] for own in scores])
    gains = logs - logs[0]
    is_clear = gains.mean(axis=1) > gains.std(axis=1) / np.sqrt(len(rows))
    return int(np.argmax(np.where(is_clear, gains.mean(axis=1), 0)))
