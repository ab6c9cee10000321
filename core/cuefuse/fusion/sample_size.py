"""The rule of thumb for how much training data a classifier needs."""

from collections.abc import Mapping

from cuefuse.fusion.base import Fusion
from cuefuse.fusion.early import Early
from cuefuse.fusion.late import Late

SAMPLES_A_DIMENSION = 10


def few_samples_warnings(samples: Mapping[str, int], fusion: Fusion) -> list[str]:
    """A warning if the rarest class has under ten samples for each column that one classifier reads."""
    rarest, dimensions = min(samples, key=samples.__getitem__, default=None), _widest(fusion)
    if rarest is None or samples[rarest] >= SAMPLES_A_DIMENSION * dimensions:
        return []
    return [
        f"The class {rarest!r} has {samples[rarest]:,} samples for {dimensions:,} dimensions, under "
        f"{SAMPLES_A_DIMENSION} for each, so it may be overfitted. Label more, or read fewer columns."
    ]


def _widest(fusion: Fusion) -> int:
    if isinstance(fusion, Late):
        return max(map(_widest, fusion.branches.values()))
    # The rule is not for networks, which reuse weights, nor for a classifier that is regularised to suit its rows.
    is_tuned = isinstance(fusion, Early) and fusion.is_tuned
    return 0 if fusion.reads_sequences or is_tuned else len(fusion.columns)
