"""The classifier that judges each row in the light of those around it."""

from collections.abc import Sequence
from itertools import cycle
from typing import Annotated

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, intervals
from cuefuse_plugins.classifiers.network.layers import Weights, forward, initial_weights
from cuefuse_plugins.classifiers.network.training import BATCH_ROWS, train

FEWEST_STEPS, MOST_STEPS = 60, 2500
LARGEST_INPUT = 8
HALFWAY_EDGES = 70
"""With so many boundaries or ends of spans to learn from, an adapted network moves halfway to where training led."""
SIDE_TASK = 0.3
"""The weight of learning how near each row is to a change of class, which only serves the main task."""


class Network(Classifier):
    """A small network of dilated convolutions, for rows in order of time. By default it sees some sixty at once.

    Give it each cue's value at the candidate, since it finds its own windows.
    """

    name = "network"
    reads_sequences = True
    gives_log_odds = True
    width: int = Field(32, ge=2, le=256, description="Channels in each layer.")
    dilations: tuple[Annotated[int, Field(ge=1, le=128)], ...] = Field(
        (1, 2, 4, 8, 16, 1), max_length=16, description="For each layer, how many rows it looks to each side."
    )
    members: int = Field(2, ge=1, le=16, description="Networks trained apart, whose log-odds are averaged.")
    spread: float = Field(0.0, ge=0, le=200, description="Rows by which a labelled boundary may be off.")
    epochs: float = Field(16, gt=0, le=1000, description=f"Passes over the rows, up to {MOST_STEPS} batches.")
    rate: float = Field(0.004, gt=0, le=0.1, description="The learning rate.")
    adapting_rate: float = Field(0.002, gt=0, le=0.1, description="The learning rate when a fitted model is adapted.")
    dropout: float = Field(0.4, ge=0, le=0.9, description="The share of channels dropped in training.")
    noise: float = Field(0.1, ge=0, le=10, description="The standard deviation added to each input in training.")
    seed: int = Field(0, ge=0, lt=2**32, description="Picks the first weights, the excerpts and the dropout.")

    def fit(self, X: Floats, y: Array) -> State:
        shape = {"inputs": X.shape[1], "width": self.width, "layers": len(self.dilations)}
        rates, rng = self._targets(y).mean(axis=0), np.random.default_rng(self.seed)
        starts = [initial_weights(rng, rates=rates, **shape) for _ in range(self.members)]
        return {"dilations": list(self.dilations), "members": self._trained(starts, X, y, self.rate)}

    def adapt(self, state: State, X: Floats, y: Array) -> State | None:
        if state.get("dilations") != list(self.dilations):
            return None
        starts = [weights for weights, _ in zip(cycle(state["members"]), range(self.members))]
        # A few recordings are soon learned by heart, so the weights move only part of the way.
        changes = _changes(y)
        edges = np.count_nonzero(np.diff(changes, prepend=-2) > 1)  # a boundary is two changes in a row
        share = edges / (edges + HALFWAY_EDGES)
        members = zip(self._trained(starts, X, y, self.adapting_rate), starts, strict=True)
        moved = [{name: share * new[name] + (1 - share) * old[name] for name in new} for new, old in members]
        return state | {"members": moved}

    def decide(self, state: State, X: Floats) -> Floats:
        rows = _inputs(X)
        outputs = [forward(weights, rows, self.dilations).log_odds[:, :-1] for weights in state["members"]]
        scores: Floats = np.mean(outputs, axis=0)
        return scores[:, 0] if scores.shape[1] == 1 else -np.logaddexp(0, -scores)

    def is_calibrated(self) -> bool:
        return True

    def _trained(self, starts: Sequence[Weights], X: Floats, y: Array, rate: float) -> list[Weights]:
        targets = self._targets(y)
        importance = np.outer(y >= 0, [1.0] * (targets.shape[1] - 1) + [SIDE_TASK])
        steps = int(np.clip(self.epochs * len(X) / BATCH_ROWS, FEWEST_STEPS, MOST_STEPS))
        data = _inputs(X), targets, importance
        return [
            train(
                start,
                *data,
                rng,
                dilations=self.dilations,
                steps=steps,
                rate=rate,
                dropout=self.dropout,
                noise=self.noise,
            )
            for start, rng in zip(starts, np.random.default_rng(self.seed).spawn(len(starts)), strict=True)
        ]

    def _targets(self, y: Array) -> Floats:
        """A column for class 1, or one for each of many classes, and then one for the side task."""
        flags = (y[:, None] == np.arange(y.max() + 1)[1 if y.max() == 1 else 0 :]).astype(float)
        if self.spread:
            # Labellers disagree by a row or two, so a near miss should not be taught as a plain no.
            reach = int(np.ceil(5 * self.spread))
            kernel = np.exp(-np.abs(np.arange(-reach, reach + 1)) / self.spread)
            flags = np.column_stack([np.convolve(own, kernel / kernel.sum())[reach:-reach] for own in flags.T])
        rows, changes = np.arange(len(y), dtype=float), np.append(_changes(y), 1e9)
        distances = rows - changes[intervals.nearest(changes, rows)]
        return np.column_stack([flags, np.exp(-((distances / max(6 * self.spread, 0.5)) ** 2))])


def _changes(y: Array) -> Array:
    """The rows whose class differs from that of the row before, where both are known."""
    return np.flatnonzero((y[1:] != y[:-1]) & (y[1:] >= 0) & (y[:-1] >= 0)) + 1


def _inputs(X: Floats) -> Floats:
    return np.asarray(np.clip(X, -LARGEST_INPUT, LARGEST_INPUT), dtype=np.float32)
