"""A small residual network of dilated convolutions over a sequence, with its gradients, in numpy.

Rows hold `streams` sequences interleaved (row = step * streams + stream), so a shift in time is a slice.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cuefuse import Array, Floats

Weights = dict[str, Floats]


class Trace(NamedTuple):
    """A forward pass: its output, and what the backward pass needs."""

    log_odds: Floats
    hidden: Floats
    layers: list[tuple[Floats, Array]]


def initial_weights(rng: np.random.Generator, *, inputs: int, width: int, layers: int, rates: Floats) -> Weights:
    """A network that starts by predicting each output's base rate."""
    weights = {
        "input": rng.normal(0, 0.5 / np.sqrt(inputs), (inputs, width)),
        "input_bias": np.zeros(width),
        "output": np.zeros((width, len(rates))),
        "output_bias": np.log((rates + 1e-4) / (1 - rates + 1e-4)),
    }
    for layer in range(layers):
        weights[f"layer{layer}"] = rng.normal(0, 0.5 / np.sqrt(3 * width), (3 * width, width))
        weights[f"layer{layer}_bias"] = np.zeros(width)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def forward(
    weights: Weights,
    rows: Floats,
    dilations: Sequence[int],
    *,
    streams: int = 1,
    dropout: Callable[[], Floats] | None = None,
) -> Trace:
    """`dropout` gives a mask of shape (rows, width) for each layer."""
    hidden = rows @ weights["input"] + weights["input_bias"]
    width, layers = hidden.shape[1], []
    for layer, dilation in enumerate(dilations):
        shift = dilation * streams
        taps = np.zeros((len(hidden), 3 * width), hidden.dtype)
        taps[shift:, :width], taps[:, width:-width], taps[:-shift, -width:] = hidden[:-shift], hidden, hidden[shift:]
        drive = taps @ weights[f"layer{layer}"] + weights[f"layer{layer}_bias"]
        gate = (drive > 0) * dropout() if dropout else drive > 0
        hidden = hidden + drive * gate
        layers.append((taps, gate))
    return Trace(hidden @ weights["output"] + weights["output_bias"], hidden, layers)


def gradients(
    weights: Weights, rows: Floats, dilations: Sequence[int], trace: Trace, errors: Floats, *, streams: int = 1
) -> Weights:
    """The loss's gradient for each weight, given its gradient `errors` for the log-odds."""
    found = {"output": trace.hidden.T @ errors, "output_bias": errors.sum(axis=0)}
    upstream = np.dot(errors, weights["output"].T)
    width = upstream.shape[1]
    for layer in reversed(range(len(dilations))):
        (taps, gate), shift = trace.layers[layer], dilations[layer] * streams
        gated = upstream * gate
        found[f"layer{layer}"], found[f"layer{layer}_bias"] = taps.T @ gated, gated.sum(axis=0)
        passed = gated @ weights[f"layer{layer}"].T
        upstream += passed[:, width:-width]
        upstream[:-shift] += passed[shift:, :width]
        upstream[shift:] += passed[:-shift, -width:]
    return found | {"input": rows.T @ upstream, "input_bias": upstream.sum(axis=0)}
