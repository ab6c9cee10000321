"""The decoder at work on a few windows: it remembers what was said, and lets go of each window as it ends."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cuefuse import Array, Floats

ROOM = 32
"""Memory for so many more tokens is added at a time."""


class Step(NamedTuple):
    """Each has an axis of windows, and then one of the tokens asked about.

    `best_scores` are the log-probabilities of `best_tokens`, and `attention` is that of the heads that time words.
    """

    logits: Floats
    best_scores: Floats
    best_tokens: Array
    attention: Floats


class Decoder:
    """`heads` are the (layer, head) that time words.

    `heard` is the encoder's output, and `said` the memory of earlier tokens. Both list, layer by layer, keys of shape
    (windows, heads, rows, 64) and then values of shape (windows, heads, 64, rows), where a row is a frame or a token.
    """

    def __init__(self, session: Any, heard: Sequence[Floats], heads: Sequence[Sequence[int]]) -> None:
        self._session, self._heard, self._heads = session, list(heard), heads
        windows, count, _, width = heard[0].shape
        keys = np.zeros((windows, count, 0, width), np.float32)
        self._said: list[Floats] = [keys, keys.mT] * (len(heard) // 2)
        self.remembered = 0

    def step(self, tokens: Array, places: Array, sees: Array, *, asked: Array, barred: Floats, count: int) -> Step:
        """Read `tokens`, shape (windows, new), which stand at `places` in the text.

        `sees`, shape (windows, new, remembered + new), says which tokens each one follows. The result has the `count`
        likeliest successors of the new tokens numbered in `asked`. `barred` is -inf for those that may not be written.
        """
        (windows, new), before = tokens.shape, self.remembered
        unused = np.zeros((windows, new, self._room_for(new)), bool)
        visible = np.concatenate([sees[..., :before], unused, sees[..., before:]], axis=2)
        given = {
            "tokens": tokens,
            "places": places,
            "mask": np.where(visible, 0, -np.inf).mT[:, None],
            "asked": (np.arange(windows)[:, None] * new + asked).ravel(),
            "barred": barred,
            "count": [count],
        }
        for name, parts in (("heard", self._heard), ("said", self._said)):
            given |= {f"{name}{number}": part for number, part in enumerate(parts)}
        feed = {name: np.ascontiguousarray(values, np.float32) for name, values in given.items()}
        logits, scores, numbers, *layers = self._session.run(None, feed)
        self.remembered += new
        fresh = layers[-len(self._said) :]
        for at in range(0, len(fresh), 2):
            self._said[at][:, :, before : before + new] = fresh[at]
            self._said[at + 1][..., before : before + new] = fresh[at + 1]
        attention = np.stack([layers[layer][:, head].mT[:, asked] for layer, head in self._heads], axis=2)
        shape = windows, len(asked), -1
        return Step(logits.reshape(shape), scores.reshape(shape), numbers.astype(int).reshape(shape), attention)

    def _room_for(self, new: int) -> int:
        """The number of free slots in the memory, once it has grown to take so many more tokens."""
        if self.remembered + new > self._said[0].shape[2]:
            same, more = (0, 0), (0, max(new, ROOM))
            self._said[::2] = [np.pad(keys, (same, same, more, same)) for keys in self._said[::2]]
            self._said[1::2] = [np.pad(values, (same, same, same, more)) for values in self._said[1::2]]
        return int(self._said[0].shape[2]) - self.remembered

    def drop(self, window: int) -> None:
        """The last window takes its place, which copies least."""
        for parts in (self._heard, self._said):
            for at, part in enumerate(parts):
                part[window] = part[-1]
                parts[at] = part[:-1]
