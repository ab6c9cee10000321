"""A text's terms of up to three words. They are counted and looked up by their hashes, which are never stored."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain, pairwise
from weakref import finalize

import numpy as np

from cuefuse import Array, Text
from cuefuse.toolkit.tokens import space_between, words_of

_HASHED: dict[int, tuple[Array, Array]] = {}
"""By the id of each text, for as long as it lives: every learner and every fold of training reads the same ones."""


def terms_of(sentence: str) -> list[str]:
    """Its distinct terms. ^ and $ stand for its two ends."""
    words = ["^", *words_of(sentence), "$"]
    pairs = map(" ".join, pairwise(words))
    triples = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return list(dict.fromkeys([*words[1:-1], *pairs, *triples]))


def as_said(term: str) -> str:
    return reduce(lambda said, word: said + space_between(said, word) + word, term.strip("^$").split(), "").strip()


def hashes_of(terms: Sequence[str]) -> Array:
    return np.fromiter(map(hash, terms), np.int64, len(terms))


def hashed_terms(text: Text) -> tuple[Array, Array]:
    """The hashes of each row's terms, and the row of each."""
    if id(text) not in _HASHED:
        terms = list(map(terms_of, text.texts))
        rows = np.repeat(np.arange(len(terms), dtype=np.int32), list(map(len, terms)))
        _HASHED[id(text)] = hashes_of(list(chain.from_iterable(terms))), rows
        finalize(text, _HASHED.pop, id(text), None)
    return _HASHED[id(text)]


def places_among(terms: Sequence[str], hashes: Array) -> Array:
    """For each hash, the number of its term, or -1."""
    known = np.append(hashes_of(terms), np.iinfo(np.int64).max)
    order = known.argsort()
    places = order[np.searchsorted(known[order], hashes)]
    return np.where(known[places] == hashes, places, -1)
