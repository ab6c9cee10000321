"""Cuts a stream of sound into overlapping frames, a few seconds at a time, so that memory stays flat."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cuefuse import Floats, SoundBlock

RATE = 16_000
"""Every sound cue reads the same rate, so that one decode serves them all."""


def framed(blocks: Iterable[SoundBlock], *, length: int, hop: int, lead: int | None = None) -> Iterator[Floats]:
    """Batches of shape (frames, length), with one frame for every `hop` samples of the stream.

    Frame i opens `lead` samples before sample i * hop; by default it is centred there. Silence lies beyond the ends.
    """
    lead = length // 2 if lead is None else lead
    held = np.zeros(lead, np.float32)
    for block in blocks:
        held = np.concatenate([held, block.samples], dtype=np.float32)
        if len(held) >= length:
            frames = sliding_window_view(held, length)[::hop]
            yield frames
            held = held[len(frames) * hop :]
    if (left := len(held) - lead) > 0:
        yield sliding_window_view(np.pad(held, (0, length)), length)[:left:hop]


def sliding(values: Floats, width: int) -> Floats:
    """A view with one more axis, last: the `width` rows centred on each row. The first and last rows are repeated."""
    padding = [(width // 2, (width - 1) // 2)] + [(0, 0)] * (values.ndim - 1)
    return sliding_window_view(np.pad(values, padding, mode="edge"), width, axis=0)
