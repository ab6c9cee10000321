"""Words and phrases that give a boundary or a label away, such as "welcome back" and "promo code"."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress, count

import numpy as np
from pydantic import Field

from cuefuse import (
    BOUNDARY,
    Array,
    Example,
    Floats,
    Gives,
    Learner,
    Moment,
    Needs,
    Quote,
    Remark,
    Says,
    Segments,
    Series,
    State,
    Text,
    Track,
    TrackName,
    Tracks,
    intervals,
)
from cuefuse.toolkit.targets import is_checked, label_flags, marked_labels, opening_shares
from cuefuse_plugins.text.terms import as_said, hashed_terms, hashes_of, places_among, terms_of

FOREIGN_VOCABULARY, FOREIGN_SHARE = 5000, 0.1
"""Text in which so many terms find so small a share is in another language, so they say nothing of it."""
TELLING, MOST_QUOTED = 0.5, 3
"""The least log-odds for which a term is quoted as a reason, and how many are quoted for a stretch."""
EDGE_ROLES = ("opens", "closes", "follows")


def edge_roles(starts: Floats, labels: Segments, *, spread: float) -> Floats:
    """How far each sentence opens a segment, closes one, or follows an opening, from 0 to 1."""
    first = np.pad(opening_shares(starts, labels, spread=1e-3), 2)
    closes, follows = 0.6 * first[3:-1] + 0.4 * first[4:], 0.5 * (first[1:-3] + first[:-4])
    return np.column_stack([opening_shares(starts, labels, spread=spread), closes, follows])


def _said(quotes: Sequence[Quote]) -> Remark:
    words = ", ".join(f'"{quote.words}"' for quote in quotes)
    return Remark(f"{words} {'are' if len(quotes) > 1 else 'is'} said", tuple(quotes))


class _Terms(Learner):
    """For each term, the state counts the rows it was `seen` in, and the targets `observed` and `expected` there."""

    track: TrackName
    source: TrackName = Field("sentences", description="The text track to read.")
    most: int = Field(30_000, ge=1, le=1_000_000, description="How many of the most telling terms are kept.")
    recordings: int = Field(
        3, ge=1, le=1000, description="A term must occur in so many recordings, or in all of them if there are fewer."
    )
    smoothing: float = Field(2.0, gt=0, le=1000, description="Imagined sightings that pull a term towards neutral.")

    @abstractmethod
    def _target_names(self, examples: Sequence[Example]) -> list[str]: ...

    @abstractmethod
    def _targets(self, text: Text, labels: Segments, names: Sequence[str]) -> Floats:
        """Values from 0 to 1, shape (rows, names)."""

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.source, Text)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        import pandas

        names = self._target_names(examples)
        labelled = [(text, e.labels) for e in examples if len(text := e.tracks.required(self.source, Text))]
        if not (names and labelled):
            return {}
        start = start if start and start["targets"] == names else {}
        found, rows, targets = [hashes_of(old := start.get("terms", ()))], [], []
        sentences: list[str] = []
        for text, labels in labelled:
            (hashes, places), checked = hashed_terms(text), is_checked(text.starts, labels)
            found.append(hashes[checked[places]])
            rows.append((len(sentences) - 1 + checked.cumsum(dtype=np.int32))[places[checked[places]]])
            targets.append(self._targets(text, labels, names)[checked])
            sentences += compress(text.texts, checked)
        if not sentences:
            return start
        numbers, distinct = pandas.factorize(np.concatenate(found))  # the terms of `start` keep their numbers
        sightings, target, row = numbers[len(old) :], np.concatenate(targets), np.concatenate(rows)
        seen = np.bincount(sightings, minlength=len(distinct)).astype(float)
        observed = np.column_stack([np.bincount(sightings, column[row], len(distinct)) for column in target.T])
        counts = {"seen": seen[:, None], "observed": observed, "expected": np.outer(seen, target.mean(axis=0))}
        recordings = np.zeros(len(distinct), dtype=int)
        for own in np.split(sightings, np.cumsum(list(map(len, rows)))):
            recordings[own] += 1
        usable = recordings >= min(self.recordings, len(labelled))
        for name in counts if start else ():
            counts[name][: len(old)] += start[name]
            usable[: len(old)] = True
        kept = self._most_telling(counts, usable & (counts["seen"][:, 0] > 1))
        said_in = np.zeros(len(distinct), dtype=int)
        said_in[sightings] = row
        said = [terms_of(sentences[row]) for row in np.unique(said_in[kept])]
        spelled = {hash(term): term for terms in (old, *said) for term in terms}
        return {"targets": names, "terms": [spelled[key] for key in distinct[kept].tolist()]} | {
            name: values[kept].astype(np.float32) for name, values in counts.items()
        }

    def _most_telling(self, counts: Mapping[str, Floats], usable: Array) -> Array:
        rows = np.flatnonzero(usable)
        counts = {name: values[rows] for name, values in counts.items()}
        surprise = ((counts["observed"] - counts["expected"]) * self._weights(counts)).sum(axis=1)
        return rows[np.argsort(-surprise, kind="stable")[: self.most]]

    def _weights(self, counts: Mapping[str, Floats]) -> Floats:
        """Each term's smoothed log odds ratio, shape (terms, targets)."""

        def log_odds(hits: Floats) -> Floats:
            return np.asarray(np.log((hits + self.smoothing) / (counts["seen"] - hits + self.smoothing)))

        return log_odds(counts["observed"]) - log_odds(counts["expected"])

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        text = tracks.required(self.source, Text)
        if not (state and len(text)):
            return {}
        hashes, rows = hashed_terms(text)
        with_unknown = np.pad(self._weights(state), ((0, 1), (0, 0)))
        found = places_among(state["terms"], hashes)
        if len(state["terms"]) > FOREIGN_VOCABULARY and np.mean(found >= 0) < FOREIGN_SHARE:
            return {}
        weights = with_unknown[found]
        firsts = np.searchsorted(rows, np.arange(len(text)))
        overall = np.add.reduceat(weights, firsts) / np.sqrt(np.bincount(rows))[:, None]
        values = np.column_stack([overall, np.maximum.reduceat(weights, firsts)])
        columns = [*state["targets"], *(f"{name}, strongest term" for name in state["targets"])]
        return {self.track: Series(text.starts, values, columns, examined=text.examined)}

    def _quotes(self, state: State, text: Text, asked: Sequence[Sequence[tuple[int, int]]]) -> list[list[Quote]]:
        """For each list of rows, each with the number of a target, the terms that tell most for those targets."""
        numbers, weights = dict(zip(state["terms"], count())), self._weights(state)
        quotes = []
        for pairs in asked:
            found = [
                (weights[numbers[term], target], len(term), as_said(term), row)
                for row, target in pairs
                if 0 <= row < len(text)
                for term in terms_of(text.texts[row])
                if term in numbers and weights[numbers[term], target] >= TELLING
            ]
            best: list[Quote] = []
            for *_, words, row in sorted(found, reverse=True):
                quoted = {word for quote in best for word in quote.words.split()}
                if words and len(best) < MOST_QUOTED and quoted.isdisjoint(words.split()):
                    best.append(Quote(words, float(text.starts[row]), float(text.ends[row])))
            quotes.append(best)
        return quotes

    def describe(self, state: State) -> list[str]:
        if not state:
            return []
        telling = (state["observed"] - state["expected"]).clip(min=0) * self._weights(state) ** 2
        return [
            f"{name}: " + ", ".join(f'"{state["terms"][row]}"' for row in np.argsort(-column)[:12] if column[row] > 0)
            for name, column in zip(state["targets"], telling.T, strict=True)
        ]


class CueTerms(_Terms):
    """Scores each sentence by terms that open a segment, close one, or follow an opening."""

    name = "cue_terms"
    track: TrackName = Field("cue_terms", description="The name of the track that it gives.")
    spread: float = Field(1.25, gt=0, le=600, description="Seconds by which the labelled boundaries may be off.")

    def provides(self) -> Sequence[Gives]:
        says = Says("the wording is that of a segment's edge", "nothing is said that marks a segment's edge")
        return [Gives(self.track, Series, "words", "the wording", (says,))]

    def remarks(self, state: State, tracks: Tracks, moments: Sequence[Moment]) -> list[Remark | None]:
        if moments[0].label != BOUNDARY:
            return [None] * len(moments)
        text = tracks.required(self.source, Text)
        firsts = intervals.nearest(text.starts, np.array([moment.start for moment in moments]))
        opens, closes, follows = range(3)
        near = [[(row, opens), (row - 1, closes), (row - 2, closes), (row + 1, follows)] for row in firsts]
        plain = {True: "the wording is like that of a boundary", False: "no usual opening or closing words are said"}
        return [
            _said(quotes[:1]) if quotes and moment.supports else Remark(plain[moment.supports])
            for moment, quotes in zip(moments, self._quotes(state, text, near), strict=True)
        ]

    def _target_names(self, examples: Sequence[Example]) -> list[str]:
        return list(EDGE_ROLES)

    def _targets(self, text: Text, labels: Segments, names: Sequence[str]) -> Floats:
        return edge_roles(text.starts, labels, spread=self.spread)


class LabelTerms(_Terms):
    """Scores each sentence by the terms of each label but the usual one. With one label only, it gives nothing."""

    name = "label_terms"
    track: TrackName = Field("label_terms", description="The name of the track that it gives.")

    def provides(self) -> Sequence[Gives]:
        says = Says("the wording is not the usual kind", "the wording is the usual kind")
        return [Gives(self.track, Series, "words", "the vocabulary", (says,))]

    def remarks(self, state: State, tracks: Tracks, moments: Sequence[Moment]) -> list[Remark | None]:
        text, label, names = tracks.required(self.source, Text), moments[0].label, state["targets"]
        if label not in names:
            kinds = " or ".join(names)
            where = {True: "looks like", False: "does not look like"}
            return [Remark(f"the wording {where[moment.supports]} the edge of a {kinds}") for moment in moments]
        spans = intervals.nearest(text.starts, np.array([[moment.start, moment.end] for moment in moments]))
        rows = [[(row, names.index(label)) for row in range(first, max(last, first + 1))] for first, last in spans]
        return [
            _said(quotes) if quotes and moment.supports else None
            for moment, quotes in zip(moments, self._quotes(state, text, rows), strict=True)
        ]

    def _target_names(self, examples: Sequence[Example]) -> list[str]:
        return sorted(marked_labels(examples))

    def _targets(self, text: Text, labels: Segments, names: Sequence[str]) -> Floats:
        return label_flags(text, labels, names)
