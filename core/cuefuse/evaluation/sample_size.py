"""The rule of thumb for how much training data a classifier needs."""

from collections.abc import Mapping

SAMPLES_A_DIMENSION = 10


def few_samples_warnings(samples: Mapping[str, int], dimensions: int) -> list[str]:
    """A warning if the rarest class has under ten samples for each dimension, given the samples of each class."""
    if not samples:
        return []
    rarest = min(samples, key=samples.__getitem__)
    if samples[rarest] >= SAMPLES_A_DIMENSION * dimensions:
        return []
    return [
        f"The class {rarest!r} has {samples[rarest]:,} samples for {dimensions:,} dimensions, under "
        f"{SAMPLES_A_DIMENSION} for each. Expect overfitting: label more, or read fewer columns."
    ]
