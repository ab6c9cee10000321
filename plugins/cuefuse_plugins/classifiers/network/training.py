"""Trains the network on random excerpts, with AdamW, dropout and averaged weights."""

from collections.abc import Callable, Sequence

import numpy as np

from cuefuse import Floats, probability
from cuefuse_plugins.classifiers.network.layers import Weights, forward, gradients

EXCERPTS, EXCERPT_ROWS = 8, 160
BATCH_ROWS = EXCERPTS * EXCERPT_ROWS
POOL_ROWS = 4 * BATCH_ROWS
WARM_UP_STEPS = 30
WEIGHT_DECAY = 0.5


def _batches_of(pool: Floats, rng: np.random.Generator) -> Callable[[], Floats]:
    """Each batch's random numbers are cut from one pool, as drawing them is slow."""
    pool = pool.astype(np.float32)
    return lambda: pool[rng.integers(POOL_ROWS - BATCH_ROWS) :][:BATCH_ROWS]


def train(
    start: Weights,
    X: Floats,
    targets: Floats,
    importance: Floats,
    rng: np.random.Generator,
    *,
    dilations: Sequence[int],
    steps: int,
    rate: float,
    dropout: float,
    noise: float,
) -> Weights:
    """The weights after `steps` batches, averaged over about the last fifth. `importance` weighs each target."""
    weights, averaged = ({name: values.copy() for name, values in start.items()} for _ in range(2))
    momenta, powers = ({name: np.zeros_like(values) for name, values in start.items()} for _ in range(2))
    input_noise = _batches_of(rng.normal(0, noise, (POOL_ROWS, X.shape[1])), rng)
    mask = _batches_of((rng.random((POOL_ROWS, len(start["input_bias"]))) >= dropout) / (1 - dropout), rng)
    for step in range(1, steps + 1):
        picked = (np.arange(EXCERPT_ROWS)[:, None] + rng.integers(len(X), size=EXCERPTS)).ravel() % len(X)
        rows = X[picked] + input_noise()
        trace = forward(weights, rows, dilations, streams=EXCERPTS, dropout=mask)
        errors = ((probability(trace.log_odds) - targets[picked]) * importance[picked] / BATCH_ROWS).astype(np.float32)
        pace = rate * min(1, step / WARM_UP_STEPS, 2.05 - 2 * step / steps)
        for name, slope in gradients(weights, rows, dilations, trace, errors, streams=EXCERPTS).items():
            momenta[name] += 0.1 * (slope - momenta[name])
            powers[name] += max(0.01, 1 / step) * (slope**2 - powers[name])
            weights[name] *= 1 if name.endswith("bias") else 1 - pace * WEIGHT_DECAY
            weights[name] -= pace * momenta[name] / (np.sqrt(powers[name]) + 1e-8)
            averaged[name] += min(1, max(1 / step, 5 / steps)) * (weights[name] - averaged[name])
    return averaged
