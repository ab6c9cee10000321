"""Trains the sequence network on random excerpts, with AdamW, dropout and averaged weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cuefuse import Floats, probability
from cuefuse_plugins.text.network import Weights, forward, gradients

EXCERPTS, EXCERPT_ROWS = 8, 160
BATCH_ROWS = EXCERPTS * EXCERPT_ROWS
WARM_UP_STEPS = 30
WEIGHT_DECAY = 0.5


@dataclass(frozen=True)
class Lesson:
    """Recordings laid end to end, a row a sentence. `importance` weighs each target; it is 0 where one is unknown.

    Each of the `hideable` slices of columns is blanked in some excerpts. The `noisy` ones get dropout.
    """

    rows: Floats
    targets: Floats
    importance: Floats
    hideable: Sequence[slice]
    noisy: Sequence[slice]


def _masks(rng: np.random.Generator, rate: Floats) -> Callable[[], Floats]:
    """Dropout masks for a batch, with a rate for each column. They are cut from one pool, as drawing is slow."""
    pool = ((rng.random((4 * BATCH_ROWS, len(rate))) >= rate) / (1 - rate)).astype(np.float32)
    return lambda: pool[rng.integers(3 * BATCH_ROWS) :][:BATCH_ROWS]


def train(
    start: Weights,
    lesson: Lesson,
    rng: np.random.Generator,
    *,
    dilations: Sequence[int],
    steps: int,
    rate: float,
    dropout: float,
    hiding: float,
) -> Weights:
    """The weights after `steps` batches, averaged over about the last fifth of them."""
    weights, averaged = ({name: values.copy() for name, values in start.items()} for _ in range(2))
    momenta, powers = ({name: np.zeros_like(values) for name, values in start.items()} for _ in range(2))
    noise = np.zeros(lesson.rows.shape[1])
    for columns in lesson.noisy:
        noise[columns] = dropout / 2
    input_mask, hidden_mask = _masks(rng, noise), _masks(rng, np.full(len(start["input_bias"]), dropout))
    for step in range(1, steps + 1):
        firsts = rng.integers(len(lesson.rows), size=EXCERPTS)
        picked = (np.arange(EXCERPT_ROWS)[:, None] + firsts).ravel() % len(lesson.rows)
        rows = lesson.rows[picked] * input_mask()
        for columns in lesson.hideable:
            rows.reshape(EXCERPT_ROWS, EXCERPTS, -1)[:, rng.random(EXCERPTS) < hiding, columns] = 0
        trace = forward(weights, rows, dilations, streams=EXCERPTS, dropout=hidden_mask)
        probabilities = probability(trace.log_odds)
        errors = (probabilities - lesson.targets[picked]) * lesson.importance[picked] / BATCH_ROWS
        pace = rate * min(1, step / WARM_UP_STEPS, 2.05 - 2 * step / steps)
        for name, slope in gradients(
            weights, rows, dilations, trace, errors.astype(np.float32), streams=EXCERPTS
        ).items():
            momenta[name] += 0.1 * (slope - momenta[name])
            powers[name] += max(0.01, 1 / step) * (slope**2 - powers[name])
            weights[name] *= 1 if name.endswith("bias") else 1 - pace * WEIGHT_DECAY
            weights[name] -= pace * momenta[name] / (np.sqrt(powers[name]) + 1e-8)
            averaged[name] += min(1, max(1 / step, 5 / steps)) * (weights[name] - averaged[name])
    return averaged
