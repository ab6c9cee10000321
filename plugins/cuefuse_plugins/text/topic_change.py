"""Names the topics on the two sides of a boundary, for the reasons that a person reads."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from cuefuse import Quote, Remark, Text
from cuefuse.toolkit.tokens import is_unspaced, words_of

SIDE_TERMS = 30
"""How many terms are read on each side."""
SHORTEST_TERM = 5
"""In letters. Shorter words are mostly a language's small change."""


class Topics:
    """A side's topic is the term that it keeps using, and that the rest of the recording seldom does."""

    def __init__(self, sentences: Text) -> None:
        self._sentences = sentences
        self._terms = [_terms_of(text) for text in sentences.texts]
        self._uses = Counter(term for terms in self._terms for term in terms)

    def change_at(self, time: float) -> Remark:
        first = int(np.abs(self._sentences.starts - time).argmin())
        before, after = self._side(range(first - 1, -1, -1)), self._side(range(first, len(self._terms)))
        old, new = self._topic(before, after), self._topic(after, before)
        if not (old and new):
            return Remark("the topic changes")
        return Remark(f"the topic changes: {old.words} → {new.words}", (old, new))

    def _side(self, rows: Iterable[int]) -> list[int]:
        side, size = [], 0
        for row in rows:
            if size >= SIDE_TERMS:
                break
            side.append(row)
            size += len(self._terms[row])
        return side

    def _topic(self, side: list[int], other: list[int]) -> Quote | None:
        shared = {term for row in other for term in self._terms[row]}
        counts = Counter(term for row in side for term in self._terms[row] if term not in shared)
        if not counts:
            return None
        total = self._uses.total()
        term = max(counts, key=lambda t: counts[t] ** 1.5 * math.log(total / self._uses[t]) / self._uses[t] ** 0.4)
        return Quote(term, float(self._sentences.starts[min(side)]), float(self._sentences.ends[max(side)]))


def _terms_of(sentence: str) -> list[str]:
    """Longer words or, in a script without spaces, pairs of characters."""
    words = words_of(sentence)
    pairs = [a + b for a, b in pairwise(words) if len(a + b) == 2 and is_unspaced(a) and is_unspaced(b)]
    return pairs + [word for word in words if len(word) >= SHORTEST_TERM and word.isalpha()]
