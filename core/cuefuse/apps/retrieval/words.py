"""A query of words: where they stand in the index, how well each segment matches, and whether it really does."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import NamedTuple, cast

import numpy as np

from cuefuse.apps.retrieval.index import BITS, LOW, Index
from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.apps.retrieval.terms import PAIR_WEIGHT, plain_words, rarity
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import TITLES, Match, Views
from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.plugin.extractor import Extractor, Inputs
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Needs
from cuefuse.timeline.tracks import Series, Text
from cuefuse.timeline.trackset import Tracks
from cuefuse.toolkit.tokens import is_unspaced

LONGEST_QUERY = 10_000
SATURATION, LENGTH_PENALTY = 1.5, 0.75
"""The k1 and b of BM25, at their usual values."""
TOO_COMMON = 30_000
"""A word that stands in the archive more than about so many times is passed over, if the query has a rarer one."""
MOST_SCALED = 5
"""Looking a word up costs by the whole index, so in a small part of a large one the very commonest go too."""
BRIEF = 30
"""In words. One stray word can sway the meaning of a segment that is this short."""
ROW_WORDS = 40

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')


class Column(NamedTuple):
    """One view's score for each segment, and how strong that is as evidence of a real match."""

    view: str
    scores: Floats
    strength: Floats
    is_vague: bool = False


def checked_words(query: str) -> list[str]:
    if len(query) > LONGEST_QUERY or not (words := plain_words(query)):
        raise CuefuseError(f"a query needs some words, and at most {LONGEST_QUERY:,} characters.")
    return words


class WordQuery:
    """Words in quotes are a phrase, which a segment must hold exactly; with `exact` the whole query is one."""

    def __init__(self, query: str, index: Index, ranker: Ranker, views: Views, *, exact: bool = False) -> None:
        self._query, self._index, self._ranker, self._views = query, index, ranker, views
        self._words = words = checked_words(query)
        self._phrases = [words] if exact else list(filter(None, map(plain_words, _QUOTED.findall(query))))
        self._stems = index.stems(words)
        counts = {stem: index.frequency(stem) for stem in self._stems}
        limit = max(
            TOO_COMMON * min(index.size() / len(ranker.owners), MOST_SCALED),
            min(filter(None, counts.values()), default=0),
        )
        self._looked_up = {stem for stem, count in counts.items() if count <= limit}
        self._fetched = cache(index.places)
        self._texts = [
            name for name, view in views.of("search").items() if not view.distance and ranker.sizes(name).any()
        ]
        self._terms, self._neighbours = cache(self._terms_in), cache(self._pair_places)

    def scores(self, among: Array, registry: Registry) -> Floats:
        """Of the segments that the mask `among` picks, those that really match get a score, and the others NaN."""
        columns = [*self._by_terms(), *self._by_meaning(registry)]
        for phrase in self._phrases:
            found = self._index.holding(phrase)
            holders = [self._in_view(found, name) >> BITS for name in self._texts]
            among = among & np.isin(np.arange(len(among)), np.concatenate([np.empty(0, int), *holders]))
        if (match := self._views.match) and sum(map(len, self._phrases)) < len(self._words):
            among = self._really_matching(among, columns, match)
        return self._ranker.scores(((column.view, column.scores) for column in columns), "search", among)

    def _really_matching(self, among: Array, columns: Sequence[Column], match: Match) -> Array:
        views, nothing = self._views.views, np.zeros(len(among))
        exact = [name for name in self._texts if not views[name].letters]
        shares = (np.mean([self._counts(places) > 0 for places in self._terms(n)[0]], axis=0) for n in exact)
        held, length = np.max([nothing, *shares], axis=0), np.max([nothing, *map(self._ranker.sizes, self._texts)], 0)
        evidence = match.words * held - match.brevity / np.sqrt(1 + length / BRIEF)
        sure, likenesses = np.zeros(len(among), bool), dict[str, Floats]()
        for name, scores, strength, is_vague in columns:
            if is_vague:
                scores = strength = np.where(held > 0, scores, np.nan)
            evidence += views[name].evidence * np.nan_to_num(strength)
            sure |= scores >= enough if (enough := views[name].enough) is not None else False
            if views[name].distance:
                likenesses[name] = np.fmax(likenesses.get(name, np.nan), scores)
        if match.paraphrase is not None and likenesses and not held.any():  # no shared word has raised a likeness
            sure |= (np.mean(list(likenesses.values()), axis=0) >= match.paraphrase) & (length >= 2 * BRIEF)
        is_mentioned = (among & (sure | (evidence >= match.least))).any()
        return np.asarray(among & (sure | (evidence >= match.least - match.slack)) & is_mentioned)

    def excerpt(self, number: int) -> tuple[float, str] | None:
        """The start and the text of the segment's row that has a phrase, or most of the query, or else its first."""
        owner, best = int(self._ranker.owners[number]), []
        for name in self._texts:
            view, part = self._views.views[name], self._ranker.parts[name][owner]
            if view.track == TITLES or view.first or view.within or view.letters or not part:
                continue
            if not (rows := self._index.rows(part["id"], int(number - self._ranker.firsts[owner]))):
                continue
            said = [plain_words(text) for _, text in rows]
            ends, merits = list(accumulate(map(len, said))), np.zeros(len(rows))
            terms, weights = self._terms(name)
            for places, weight in zip(terms, weights, strict=True):
                merits[
                    np.searchsorted(ends, places[places >> BITS == number] & LOW, "right").clip(max=len(rows) - 1)
                ] += weight
            whole = f" {' '.join(word for words in said for word in words)} "
            for at in (whole.find(f" {' '.join(phrase)} ") for phrase in self._phrases):
                if at >= 0:
                    merits[np.searchsorted(ends, whole.count(" ", 0, at), "right")] += sum(weights)
            best.append((merits.max(), rows[merits.argmax()]))
        return tuple(max(best, key=lambda found: found[0])[1]) if best else None

    def _everywhere(self, stem: str, letters: int | None) -> Array:
        if letters and len(stem) >= letters:
            return self._fetched(stem[:letters], or_longer=True)
        return self._fetched(stem)

    def _pair_places(self, stem: str, next_stem: str, letters: int | None) -> Array:
        first, second = self._everywhere(stem, letters), np.append(self._everywhere(next_stem, letters), -1)
        return np.asarray(first[second[np.searchsorted(second[:-1], first + 1)] == first + 1])

    def _in_view(self, places: Array, name: str) -> Array:
        """Those in one view of this archive, with the segments numbered as the ranker has them."""
        ids, owners = self._ranker.ids(name)
        at = np.searchsorted(ids, places >> 2 * BITS).clip(max=len(ids) - 1)
        moved = (self._ranker.firsts[owners[at]] << BITS) + (places & (2 ** (2 * BITS) - 1))
        return np.sort(moved[ids[at] == places >> 2 * BITS])

    def _counts(self, places: Array) -> Array:
        return np.bincount(places >> BITS, minlength=len(self._ranker.owners))

    def _pairs(self, name: str) -> Iterator[tuple[bool, Array]]:
        """Where neighbours in the query are neighbours in the text, and whether they are characters of one word."""
        for (word, stem), (next_word, next_stem) in pairwise(zip(self._words, self._stems, strict=True)):
            if {stem, next_stem} <= self._looked_up:
                places = self._neighbours(stem, next_stem, self._views.views[name].letters)
                yield is_unspaced(word) and is_unspaced(next_word), self._in_view(places, name)

    def _terms_in(self, name: str) -> tuple[list[Array], Floats]:
        """The places of each of the query's terms, and its weight. Unspaced characters count in pairs."""
        pairs = [places for is_unspaced, places in self._pairs(name) if is_unspaced]
        alone = dict.fromkeys(
            s for w, s in zip(self._words, self._stems, strict=True) if not (pairs and is_unspaced(w))
        )
        letters = self._views.views[name].letters
        terms = [self._in_view(self._everywhere(s, letters), name) for s in alone if s in self._looked_up] + pairs
        return terms, self._weights(terms, name)

    def _weights(self, terms: Sequence[Array], name: str) -> Floats:
        """From 0, for a term that every segment has, to 1 for one that none has."""
        total = int(np.count_nonzero(self._ranker.sizes(name)))
        return rarity(np.array([np.count_nonzero(self._counts(places)) for places in terms]), total) / rarity(0, total)

    def _by_terms(self) -> Iterator[Column]:
        """Scores are shares of the whole query."""
        for name in self._texts:
            sizes, (terms, weights) = self._ranker.sizes(name), self._terms(name)
            scores = np.zeros(len(sizes))
            if within := self._views.views[name].within:
                starts = np.unique(np.concatenate(terms))
                near = [np.searchsorted(places, starts + within) > np.searchsorted(places, starts) for places in terms]
                np.maximum.at(scores, starts >> BITS, weights @ np.array(near))
            else:  # BM25
                pairs = [places for is_unspaced, places in self._pairs(name) if not is_unspaced]
                damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * sizes / sizes[sizes > 0].mean())
                for places, weight in zip(
                    [*terms, *pairs], [*weights, *PAIR_WEIGHT * self._weights(pairs, name)], strict=True
                ):
                    scores += weight * (counts := self._counts(places)) / (counts + damping)
            shares = np.where(sizes > 0, scores / weights.sum(), np.nan)
            yield Column(name, shares, scores if within else shares)

    def _by_meaning(self, registry: Registry) -> Iterator[Column]:
        vague = self._views.match.vague if self._views.match else ()
        embedded = cache(lambda track, space: _embedded(self._query, track, space, registry))
        for name, view in self._views.of("search").items():
            for space in self._ranker.spaces(name) if view.distance else ():
                vector, index = embedded(view.track, space), self._ranker.index(name, space)
                if vector is not None and isinstance(index, VectorIndex):
                    likeness = 1 + index.answering({"vectors": vector})
                    yield Column(name, likeness, likeness, is_vague=any(json.dumps(model) in space for model in vague))


def _embedded(query: str, track: str, space: str, registry: Registry) -> Floats | None:
    """From the extractor that described the recordings, if text is all that it reads."""
    words = query.split()
    rows = [" ".join(words[first : first + ROW_WORDS]) for first in range(0, len(words), ROW_WORDS)]
    said = Text(np.arange(len(rows)), np.arange(len(rows)) + 1, rows)
    for name, _, settings in json.loads(space):
        extractor = cast(Extractor, registry.find(name, kind="extractor").load().model_validate(settings))
        needs = [want for want in extractor.wants() if isinstance(want, Needs) and want.kind is Text]
        if needs and all(want in needs or want.optional for want in extractor.wants()):
            inputs = SimpleNamespace(tracks=Tracks({need.track: said for need in needs}, duration=len(rows)), threads=1)
            with as_plugin_error(extractor):
                if isinstance(series := extractor.extract(cast(Inputs, inputs)).get(track), Series) and len(series):
                    return np.asarray(series.values.mean(axis=0, keepdims=True))
    return None
