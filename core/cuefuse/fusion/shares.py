"""How much each modality, or branch, matters to a fitted fusion."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from cuefuse.base.arrays import Floats, State
from cuefuse.fusion.base import Fusion
from cuefuse.fusion.missing import STRETCH

ENOUGH_ROWS = 2000


def mean_shares(fusion: Fusion, states: Iterable[State], X: Floats) -> dict[str, float]:
    """How far each part moves the log-odds of these rows, as a share of how far they all do. The largest first."""
    moved: defaultdict[str, float] = defaultdict(float)
    for state in states if len(X) else ():
        for name, shares in fusion.shares(state, spread_rows(X)).items():
            moved[name] += float(np.nansum(np.abs(shares)))
    total = sum(moved.values()) or 1
    return {name: round(moved[name] / total, 3) for name in sorted(moved, key=lambda name: -moved[name])}


def spread_rows(X: Floats) -> Floats:
    """Enough rows for an average, in evenly spread stretches, so that a row keeps its neighbours."""
    rows: Floats = X[np.arange(len(X)) // STRETCH % (len(X) // ENOUGH_ROWS + 1) == 0]
    return rows
