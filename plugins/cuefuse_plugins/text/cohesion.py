"""How much the words before each sentence have in common with the words from it on, at several scales."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from cuefuse import (
    BOUNDARY,
    Array,
    Extractor,
    Floats,
    Gives,
    Inputs,
    Moment,
    Needs,
    Remark,
    Says,
    Series,
    State,
    Text,
    Track,
    Tracks,
    Want,
)
from cuefuse.toolkit.tokens import words_of
from cuefuse_plugins.text.lexical_chains import lexical_chains
from cuefuse_plugins.text.topic_change import Topics

Window = tuple[Array, Array]
"""For each sentence, the first sentence of a window and the one after its last."""

BLOCK = 256
"""Sentences compared at a time, which keeps memory flat."""


def _window_pairs(sizes: Array, scales: Sequence[int]) -> dict[str, tuple[Window, Window]]:
    """The windows to compare, by column name. They are measured in words, so short replies do not shrink them."""
    edges = np.r_[0, np.cumsum(sizes)]
    this = np.arange(len(sizes))

    def before(words: int) -> Window:
        return np.maximum(np.searchsorted(edges, edges[:-1] - words, side="right") - 1, 0), this

    def after(words: int, *, skip: int = 0) -> Window:
        return this + skip, np.minimum(np.searchsorted(edges, edges[this + skip] + words), len(sizes))

    pairs = {f"{words} words": (before(words), after(words)) for words in scales}
    wide = scales[len(scales) * 2 // 3]
    for narrow in scales[: len(scales) // 2]:
        pairs[f"{wide} before, {narrow} after"] = (before(wide), after(narrow))
        pairs[f"{narrow} before, {wide} after"] = (before(narrow), after(wide))
    # The sentence that opens a topic is more like what follows it than what went before.
    for words in scales[::2]:
        pairs[f"sentence, {words} before"] = (before(words), (this, this + 1))
        pairs[f"sentence, {words} after"] = ((this, this + 1), after(words, skip=1))
    return pairs


def _dot(table: Floats, one: Sequence[Array], other: Sequence[Array]) -> Floats:
    """The dot product of two windows' summed vectors, from the summed-area table of the sentences' dot products."""
    (a, b), (c, d) = one, other
    return np.asarray(table[b, d] - table[a, d] - table[b, c] + table[a, c])


def window_cosines(
    vectors: Callable[[int, int], Floats], sizes: Array, scales: Sequence[int]
) -> tuple[list[str], Floats]:
    """Column names, and cosines of shape (sentences, columns). `vectors(first, last)` gives a row a sentence."""
    pairs = _window_pairs(sizes, sorted(scales))
    cosines = np.zeros((len(sizes), len(pairs)))
    for start in range(0, len(sizes), BLOCK):
        rows = slice(start, start + BLOCK)
        windows = np.array([[[edge[rows] for edge in window] for window in pair] for pair in pairs.values()])
        first = windows.min()
        nearby = vectors(first, windows.max())
        table = np.pad((nearby @ nearby.T).astype(float).cumsum(axis=0).cumsum(axis=1), (1, 0))
        for column, (left, right) in enumerate(windows - first):
            lengths = np.sqrt(np.maximum(_dot(table, left, left) * _dot(table, right, right), 1e-4))
            cosines[rows, column] = _dot(table, left, right) / lengths
    return list(pairs), cosines


class _Cohesion(Extractor):
    scales: tuple[Annotated[int, Field(ge=1, le=2000)], ...] = Field(
        (12, 35, 90, 220, 500), min_length=1, max_length=12, description="The lengths of the windows, in words."
    )

    def provides(self) -> Sequence[Gives]:
        says = Says("the talk keeps to its topic", "the talk strays from its topic")
        return [Gives(self.name, Series, "words", "the flow of topics", (says,))]

    def remarks(self, state: State, tracks: Tracks, moments: Sequence[Moment]) -> list[Remark | None]:
        sentences = tracks.optional("sentences", Text)
        if not sentences or moments[0].label != BOUNDARY:
            return [None] * len(moments)
        topics = Topics(sentences)
        return [topics.change_at(m.start) if m.supports else Remark("the topic carries on") for m in moments]

    def measures_like(self, other: Self) -> bool:
        return self.scales == other.scales


class Cohesion(_Cohesion):
    """How alike in meaning the text on the two sides of each sentence's start is. It dips where the topic changes."""

    name = "cohesion"

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text), Needs("embeddings", Series)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        embeddings = inputs.tracks.required("embeddings", Series).values
        sizes = np.array([len(words_of(text)) or 1 for text in sentences.texts])
        weights = (np.minimum(sizes, 20) / 20).astype(np.float32)  # "yeah" says little about the topic
        # What the whole recording is about tells no part from another. A short one is only partly centred,
        # or its two halves would always seem opposed.
        centre = weights @ embeddings / (weights.sum() + 20)
        columns, cosines = window_cosines(
            lambda first, last: (embeddings[first:last] - centre) * weights[first:last, None], sizes, self.scales
        )
        typical = embeddings @ centre / np.linalg.norm(centre)
        columns.append("sentence, whole recording")
        values = np.column_stack([cosines, typical - np.average(typical, weights=weights)])
        return {self.name: Series(sentences.starts, values, columns, examined=sentences.examined)}


class LexicalCohesion(_Cohesion):
    """How many of its rarer words the text on the two sides of each sentence's start shares. It needs no model.

    It also gives `lexical_chains`: how many of a sentence's words start or end a run of repetitions.
    """

    name = "lexical_cohesion"
    stem: int = Field(6, ge=1, le=100, description="Words that agree in this many first letters count as one.")

    def provides(self) -> Sequence[Gives]:
        says = Says("the sentence has many {column}", "the sentence has few {column}")
        return [*super().provides(), Gives("lexical_chains", Series, "words", "the repetition of words", (says,))]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        stems = [self._stems(text) for text in sentences.texts]
        sizes = np.array([len(sentence) for sentence in stems])
        numbers: dict[str, int] = {}
        terms = np.array([numbers.setdefault(stem, len(numbers)) for sentence in stems for stem in sentence])
        rows = np.repeat(np.arange(len(sizes)), sizes)
        weights = _rarity(terms)

        def bags(first: int, last: int) -> Floats:
            inside = slice(*np.searchsorted(rows, [first, last]))
            used, places = np.unique(terms[inside], return_inverse=True)
            bag = np.zeros((last - first, len(used)), dtype=np.float32)
            bag[rows[inside] - first, places] = weights[terms[inside]]
            return bag

        columns, cosines = window_cosines(bags, sizes, self.scales)
        spread = np.sqrt(np.maximum(cosines, 0))  # the cosines crowd near zero
        chains = lexical_chains(terms, rows, weights, sentences.starts)
        return {
            self.name: Series(sentences.starts, spread, columns, examined=sentences.examined),
            "lexical_chains": Series(
                sentences.starts, np.column_stack([*chains.values()]), [*chains], examined=sentences.examined
            ),
        }

    def _stems(self, text: str) -> list[str]:
        words = words_of(text) or [""]
        # One Han character is too common to mark a topic, so it is paired with the next.
        return [
            word + following if len(word) == 1 and not word.isascii() else word[: self.stem]
            for word, following in zip(words, [*words[1:], ""], strict=True)
        ]


def _rarity(terms: Array) -> Floats:
    """Each term's inverse frequency over passages of 100 words. It stands in for a stop list, in any language."""
    passages, count = np.arange(len(terms)) // 100, terms.max() + 1
    holding = np.bincount(np.unique(passages * count + terms) % count)
    return np.asarray(np.log((passages[-1] + 2) / (holding + 0.5)) ** 1.5)
