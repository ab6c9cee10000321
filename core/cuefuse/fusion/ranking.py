"""Late fusion with no labels, for ranking: search results from several modalities, or several retrieval runs."""

import numpy as np

from cuefuse.base.arrays import Floats
from cuefuse.fusion import odds
from cuefuse.fusion.calibration import Normalisation, fit_normalisation, rescaled
from cuefuse.fusion.matrices import known_cells
from cuefuse.plugin.tabular import Combiner


def fuse_scores(scores: Floats, *, combiner: Combiner, normalisation: Normalisation = "zscore") -> Floats:
    """One score from 0 to 1 for each row of `scores`, which has shape (rows, branches).

    Higher is better, and NaN means that a branch has no score for that row. A row with none at all stays NaN.
    With no normalisation the scores are read as log-odds.
    """
    branches = [odds.from_log_odds(column) for column in np.asarray(scores, dtype=float).T]
    stacked = np.stack([rescaled(fit_normalisation(normalisation, branch), branch) for branch in branches], axis=1)
    rows = known_cells(np.asarray(scores), axis=1)
    fused = np.full(len(rows), np.nan)
    if rows.any():
        combined = combiner.combine(combiner.unlabelled(stacked[rows]), stacked[rows])
        fused[rows] = np.exp(odds.normalised(combined)[:, 1])
    return fused
