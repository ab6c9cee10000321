"""Bootstrap intervals. What is drawn is whole recordings, groups or queries, since the rows of one are alike."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from cuefuse.base.arrays import Floats
from cuefuse.evaluation.counts import Counts

DRAWS = 1000


def bootstrap_interval(units: ArrayLike, statistic: Callable[[Floats], float] = float) -> tuple[float, float] | None:
    """The 95% percentile interval of a statistic of the units' mean. `units` has shape (units,) or (units, values).

    The draws are seeded. With fewer than two units there is no interval.
    """
    values = np.asarray(units, dtype=float)
    if len(values) < 2:
        return None
    random = np.random.default_rng(0)
    draws = [statistic(values[random.integers(len(values), size=len(values))].mean(axis=0)) for _ in range(DRAWS)]
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(low), float(high)


def f1_interval(*measures: Sequence[Counts]) -> tuple[float, float] | None:
    """The interval of the pooled F1, from the counts of each recording or group. Of several measures, of their mean."""

    def mean_f1(counts: Floats) -> float:
        drawn = [Counts(*measure) for measure in counts.tolist()]
        return fmean([measure.f1 for measure in drawn if measure.true] or [0])

    return bootstrap_interval(list(zip(*measures, strict=True)), mean_f1)
