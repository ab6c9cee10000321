"""Compares segments by the words, and pairs of words, that they share."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.toolkit.tokens import UNSPACED

MARKS = "\u0900-\u0dff"
"""The Indic scripts, whose vowel signs are not letters to a pattern."""
WORD = re.compile(f"[{UNSPACED}]|(?:[^\\W_{UNSPACED}]|[{MARKS}])+")
ACCENTS = re.compile("[\u0300-\u036f]")
STEM = 6
"""Letters kept of a word. Crude, but it joins inflections in any language."""
PAIR_WEIGHT = 0.3


@lru_cache(maxsize=2**16)
def _code(word: str) -> int:
    stem = word[:STEM].removesuffix("s") if word.isalpha() and len(word) > 3 else word
    return zlib.crc32(stem.encode())


def plain_words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    plain = text.lower()
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", plain.casefold())))
    return WORD.findall(plain)


def term_codes(text: str) -> Array:
    """A 32-bit code for each word (even) and each pair of neighbours (odd)."""
    words = np.array([_code(word) for word in plain_words(text)], np.uint32)
    pairs = words[:-1] * np.uint32(0x9E3779B1) + words[1:]
    return np.concatenate([words << 1, pairs << 1 | 1])


def count_terms(texts: Iterable[str]) -> State:
    """The `terms` of each text with their `counts`, end to end, and the number that each text has in `sizes`."""
    counted = [np.unique(term_codes(text), return_counts=True) for text in texts]
    return {
        "terms": np.concatenate([np.empty(0, np.uint32), *(terms for terms, _ in counted)]),
        "counts": np.concatenate([[], *(counts for _, counts in counted)]).clip(max=255).astype(np.uint8),
        "sizes": np.array([len(terms) for terms, _ in counted], np.int64),
    }


def rarity(segments_with_term: Array | int, segments: int) -> Floats:
    """The inverse document frequency of BM25."""
    return np.asarray(np.log1p((segments - segments_with_term + 0.5) / (segments_with_term + 0.5)), np.float32)


class TermIndex:
    """Every segment's terms. A segment with no words gets NaN, since it is unknown how well it matches."""

    def __init__(self, joined: State) -> None:
        self._terms, self._counts, self._sizes = joined["terms"], joined["counts"], joined["sizes"]
        self._ends = np.cumsum(self._sizes)
        self._unknown = np.where(self._sizes > 0, 0.0, np.nan)

    @cached_property
    def _space(self) -> tuple[Array, Floats, Any]:
        """The vocabulary, each term's weight, and a sparse unit vector of TF-IDF for each segment."""
        from scipy.sparse import csr_array

        vocabulary, columns, spread = np.unique(self._terms, return_inverse=True, return_counts=True)
        weights = rarity(spread, int(np.count_nonzero(self._sizes))) * np.sqrt(PAIR_WEIGHT ** (vocabulary & 1))
        values = (1 + np.log(self._counts, dtype=np.float32)) * weights[columns]
        segments = np.repeat(np.arange(len(self._sizes)), self._sizes)
        values /= np.sqrt(np.bincount(segments, values**2))[segments]
        return vocabulary, weights, csr_array((values, columns, np.r_[0, self._ends]))

    @cached_property
    def _usual(self) -> Floats:
        """Each segment's mean likeness to the others. Long, chatty ones are like everything."""
        vectors = self._space[2]
        return np.asarray((vectors @ vectors.sum(axis=0) - 1) / max(np.count_nonzero(self._sizes) - 1, 1))

    def resembling(self, example: State) -> Floats:
        """The cosine with an example, less what is usual for each segment."""
        vocabulary, weights, vectors = self._space
        columns = np.searchsorted(vocabulary, example["terms"]).clip(max=len(vocabulary) - 1)
        known = vocabulary[columns] == example["terms"]
        vector = np.zeros(len(vocabulary), np.float32)
        vector[columns[known]] = (1 + np.log(example["counts"][known], dtype=np.float32)) * weights[columns[known]]
        return np.asarray(vectors @ vector / (np.linalg.norm(vector) or 1) - self._usual + self._unknown)

    @cached_property
    def _telling(self) -> tuple[Any, Any]:
        """The vectors and their transpose, less the commonest terms, which cost most of a product and add little."""
        vectors = self._space[2].copy()
        vectors.data[np.bincount(vectors.indices)[vectors.indices] > max(50, len(self._sizes) / 20)] = 0
        vectors.eliminate_zeros()
        return vectors, vectors.T.tocsr()

    def likeness(self, segments: slice) -> Floats:
        """The cosines of some segments with all, shape (some, all)."""
        vectors, transposed = self._telling
        return np.asarray((vectors[segments] @ transposed).toarray() + self._unknown + self._unknown[segments, None])

    def paired(self, some: Array, others: Array) -> Floats:
        """The cosine of each of some segments with its own other."""
        vectors = self._space[2]
        return np.asarray(
            vectors[some].multiply(vectors[others]).sum(axis=1) + self._unknown[some] + self._unknown[others]
        )
