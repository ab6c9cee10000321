"""Names the topics on the two sides of a boundary, for the reasons that a person reads."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from cuefuse import Quote, Remark, Text
from cuefuse.toolkit.tokens import is_unspaced, words_of

SIDE_TERMS = 40
"""How many terms are read on each side."""
SHORTEST_TERM = 5
"""In letters. Shorter words are mostly a language's small change."""
LEAST_WEIGHT = 1.0
"""A term's weight is its uses on one side, times their share of all its uses."""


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
        if old and new:
            return Remark(f"the topic changes: {old.words} → {new.words}", (old, new))
        if one := old or new:
            return Remark(f'the topic changes {"from" if old else "to"} "{one.words}"', (one,))
        return Remark("the topic changes")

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
        weights = {term: count * count / self._uses[term] for term, count in counts.items() if count > 1}
        term = max(weights, key=lambda term: (weights[term], len(term)), default="")
        if not term or weights[term] < LEAST_WEIGHT:
            return None
        return Quote(term, float(self._sentences.starts[min(side)]), float(self._sentences.ends[max(side)]))


def _terms_of(sentence: str) -> list[str]:
    """Longer words or, in a script without spaces, pairs of characters."""
    words = words_of(sentence)
    pairs = [a + b for a, b in pairwise(words) if len(a + b) == 2 and is_unspaced(a) and is_unspaced(b)]
    return pairs + [word for word in words if len(word) >= SHORTEST_TERM and word.isalpha()]
