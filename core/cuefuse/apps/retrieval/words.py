"""A query of words: where they stand in the index, and how well each segment holds them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from cuefuse.apps.retrieval.index import BITS, LOW, Index
from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.apps.retrieval.terms import PAIR_WEIGHT, plain_words, rarity
from cuefuse.apps.retrieval.views import TITLES
from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.toolkit.tokens import is_unspaced

LONGEST_QUERY, LONGEST_COMPOUND = 10_000, 40
SATURATION, LENGTH_PENALTY = 1.5, 0.75
"""The k1 and b of BM25, at their usual values."""
WORDS_A_SECOND = 3
TOO_COMMON = 30_000
"""A word that stands in the archive more than about so many times is passed over, if the query has a rarer one."""
MOST_SCALED = 5
"""Looking a word up costs by the whole index, so in a small part of a large one the very commonest go too."""
FUNCTION_WORD = 0.002
"""A word with this share of all that is said is no half of a compound: "notable" is not "not able"."""

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_NOWHERE = np.empty(0, np.int64)


def checked_words(query: str) -> list[str]:
    if len(query) > LONGEST_QUERY or not (words := plain_words(query)):
        raise CuefuseError(f"a query needs some words, and at most {LONGEST_QUERY:,} characters.")
    return words


class WordQuery:
    """Words in quotes are a phrase, which a segment must hold exactly; with `exact` the whole query is one."""

    def __init__(self, text: str, index: Index, ranker: Ranker, *, exact: bool = False) -> None:
        self.text, self._index, self._ranker = text, index, ranker
        self.words = words = checked_words(text)
        self.length = len(set(words)) + sum(all(map(is_unspaced, pair)) for pair in pairwise(words))
        """In words. Pairs of unspaced characters count too: those that straddle two words are seldom found."""
        self.phrases = [words] if exact else list(filter(None, map(plain_words, _QUOTED.findall(text))))
        halves = (half for word in words for pair in _halves(word) for half in pair)
        self._stems = index.stems([*words, *halves, *map("".join, pairwise(words))])
        self._frequency, self._fetched = cache(index.frequency), cache(index.places)
        rarest = min(filter(None, (self._frequency(self._stems[word]) for word in words)), default=0)
        self._commonest = max(TOO_COMMON * min(index.size() / len(ranker.owners), MOST_SCALED), rarest)
        searched = ranker.views.of("search").items()
        self._views = {name: view for name, view in searched if not view.distance and ranker.sizes(name).any()}
        self._places, self._terms = cache(self._places_of), cache(self._terms_in)

    def holding_phrases(self) -> Array:
        """A mask of the segments that hold every phrase."""
        mask = np.ones(len(self._ranker.owners), bool)
        for found in map(self._index.holding, self.phrases):
            mask &= sum(self._counts(self._in_view(found, name)) for name in self._views) > 0
        return mask

    def said(self) -> Floats:
        """How many of the query's very words each segment holds, each counting by its rarity."""
        said = np.zeros(len(self._ranker.owners))
        for terms, weights, _ in (self._terms(name) for name, view in self._views.items() if not view.letters):
            said = np.maximum(said, weights @ np.array([self._counts(places) > 0 for places in terms]))
        return said

    def scores(self) -> Iterator[tuple[str, Floats]]:
        """Each view of a text, with each segment's score as a share of the whole query."""
        for name, view in self._views.items():
            sizes, (terms, weights, pairs) = self._ranker.sizes(name), self._terms(name)
            scores = np.zeros(len(sizes))
            if view.within:
                starts = np.unique(np.concatenate(terms))
                near = [np.searchsorted(at, starts + view.within) > np.searchsorted(at, starts) for at in terms]
                np.maximum.at(scores, starts >> BITS, weights @ np.array(near))
            else:  # BM25. Where words fade, the rest of a long segment counts for little as it is
                length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * sizes / sizes[sizes > 0].mean()
                damping, both = 1 if view.fade else SATURATION * length, [*terms, *pairs]
                for places, weight in zip(both, [*weights, *PAIR_WEIGHT * self._weights(pairs, name)], strict=True):
                    scores += weight * (counts := self._counts(places, view.fade)) / (counts + damping)
            yield name, np.where(sizes > 0, scores / weights.sum(), np.nan)

    def excerpt(self, number: int) -> tuple[float | None, str]:
        """The start and the text of the segment's row that has a phrase, or most of the query, or else its first."""
        owner, best = int(self._ranker.owners[number]), []
        for name, view in self._views.items():
            if view.track == TITLES or view.first or view.within:
                continue
            rows = self._index.rows(self._ranker.parts[name][owner]["id"], int(number - self._ranker.firsts[owner]))
            if not rows:
                continue
            said = [plain_words(text) for _, text in rows]
            ends, merits = list(accumulate(map(len, said))), np.zeros(len(rows))
            terms, weights, _ = self._terms(name)
            for places, weight in zip(terms, weights, strict=True):
                holders = np.searchsorted(ends, places[places >> BITS == number] & LOW, "right")
                merits[holders.clip(max=len(rows) - 1)] += weight
            whole = f" {' '.join(word for words in said for word in words)} "
            for at in (whole.find(f" {' '.join(phrase)} ") for phrase in self.phrases):
                if at >= 0:
                    merits[np.searchsorted(ends, whole.count(" ", 0, at), "right")] += sum(weights)
            best.append((merits.max(), rows[merits.argmax()]))
        return tuple(max(best, key=lambda found: found[0])[1]) if best else (None, "")

    def _terms_in(self, name: str) -> tuple[list[Array], Floats, list[Array]]:
        """The places of each of the query's terms, their weights, and where neighbours in the query are neighbours.

        Characters of an unspaced script are terms in pairs.
        """
        places = {word: self._places(word, name, self._views[name].letters) for word in self.words}
        for word in filter(self._is_looked_up, self.words):
            places[word] = _either(places[word], *(self._written_apart(*pair, name) for pair in _halves(word)))
        for pair in pairwise(self.words):
            if self._stems["".join(pair)] not in map(self._stems.get, pair):  # "Model S" is not "models"
                places |= {word: _either(places[word], self._places("".join(pair), name)) for word in pair}
        pairs, unspaced = list[Array](), list[Array]()
        for pair in pairwise(self.words):
            if all(map(self._is_looked_up, pair)):
                (unspaced if all(map(is_unspaced, pair)) else pairs).append(_followed(*(places[w] for w in pair)))
        alone = [word for word in self.words if self._is_looked_up(word) and not (unspaced and is_unspaced(word))]
        terms = [*{self._stems[word]: places[word] for word in alone}.values(), *unspaced]
        return terms, self._weights(terms, name), pairs

    def _is_looked_up(self, word: str) -> bool:
        return self._frequency(self._stems[word]) <= self._commonest

    def _places_of(self, word: str, name: str, letters: int | None = None) -> Array:
        if not self._is_looked_up(word):
            return _NOWHERE
        stem = self._stems[word][:letters]
        return self._in_view(self._fetched(stem, or_longer=len(stem) == letters), name)

    def _written_apart(self, first: str, second: str, name: str) -> Array:
        """Where a compound stands as two words. The longer half is looked up first, since it is seldom a word."""
        most = max(FUNCTION_WORD * self._ranker.sizes(name).sum(), 10)
        if all(0 < len(self._places(half, name)) <= most for half in sorted((first, second), key=len, reverse=True)):
            return _followed(self._places(first, name), self._places(second, name))
        return _NOWHERE

    def _in_view(self, places: Array, name: str) -> Array:
        """Those in one view of this archive, with the segments numbered as the ranker has them."""
        ids, owners = self._ranker.ids(name)
        at = np.searchsorted(ids, places >> 2 * BITS).clip(max=len(ids) - 1)
        moved = (self._ranker.firsts[owners[at]] << BITS) + (places & (2 ** (2 * BITS) - 1))
        return np.sort(moved[ids[at] == places >> 2 * BITS])

    def _counts(self, places: Array, fade: float | None = None) -> Array:
        worth = 1 / (1 + (places & LOW) / (fade * WORDS_A_SECOND)) if fade else None
        return np.bincount(places >> BITS, worth, minlength=len(self._ranker.owners))

    def _weights(self, terms: list[Array], name: str) -> Floats:
        """From 0, for a term that every segment has, to 1 for one that none has."""
        total = int(np.count_nonzero(self._ranker.sizes(name)))
        return rarity(np.array([np.count_nonzero(self._counts(places)) for places in terms]), total) / rarity(0, total)


def _halves(word: str) -> list[tuple[str, str]]:
    return [(word[:cut], word[cut:]) for cut in range(2, len(word) - 1) if len(word) <= LONGEST_COMPOUND]


def _either(places: Array, *others: Array) -> Array:
    return np.unique(np.concatenate([places, *others])) if any(map(len, others)) else places


def _followed(first: Array, second: Array) -> Array:
    return np.asarray(first[np.append(second, -1)[np.searchsorted(second, first + 1)] == first + 1])
