"""The noun phrases that a passage is about: rare in speech at large, and said early and often here."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse import Floats, probability
from cuefuse_plugins.titlers.lexicon import WordStatistics

Phrase = tuple[str, ...]

COMMON, LONGEST, LINKS = 2.0, 4, ("of", "de")
"""Words less rare than COMMON are in no phrase, though one of the LINKS may join two that are."""


WEIGHTS = np.array([1.176, -1.448, 0.533, -0.031, 1.011, 0.499])
BIAS = -0.105
"""A logistic model of whether a word is in the title, over the columns of `Passage.evidence`. It was fitted on the
training episodes of two podcasts: python -m scripts.titles.fit_words DATA"""


@dataclass(frozen=True)
class Passage:
    """A segment's tokens in lower case, and an entry for each."""

    words: Sequence[str]
    entries: dict[str, WordStatistics]

    @cached_property
    def counts(self) -> Counter[str]:
        """The content words, in the order of their first use."""
        return Counter(word for word in self.words if self.entries[word].rarity >= COMMON)

    def evidence(self) -> Floats:
        """A row for each word of `counts`."""
        first = {word: at for at, word in reversed(list(enumerate(self.words)))}
        rows = [
            (math.log(count), math.log(first[word] + 20), *self.entries[word]) for word, count in self.counts.items()
        ]
        count, position, rarity, nominal, closing = np.reshape(rows, (-1, 5)).T
        return np.column_stack([count, position, rarity, rarity**2, np.sqrt(nominal), closing])

    @cached_property
    def chances(self) -> dict[str, float]:
        """The probability that each content word is in the title."""
        return dict(zip(self.counts, probability(BIAS + self.evidence() @ WEIGHTS).tolist(), strict=True))

    def _phrases(self) -> Iterator[tuple[Phrase, float]]:
        """Each run of content words that could be a noun phrase, and how surely it is a whole one."""
        words = [".", *self.words, ".", "."]
        nominal = [word in self.counts and self.entries[word].nominal >= 0.04 for word in words]
        for start in (at for at, flag in enumerate(nominal) if flag):
            wholeness = 0.7 if nominal[start - 1] else 1.0
            for end in range(start, start + LONGEST):
                if nominal[end]:
                    head = self.entries[words[end]]
                    as_noun = min(head.closing / 0.4, 1.0) * min(0.4 + head.nominal * 3, 1.0)
                    yield tuple(words[start : end + 1]), wholeness * as_noun * (0.7 if nominal[end + 1] else 1.0)
                elif words[end] not in LINKS or not nominal[end + 1]:
                    break

    def ranked(self, taken: Counter[Phrase]) -> list[tuple[float, Phrase]]:
        """(merit, phrase), best first. A phrase of several words gains by being said again.

        `taken` counts the earlier titles that each phrase is in, so that titles tell segments apart.
        """
        uses: dict[Phrase, list[float]] = {}
        for phrase, wholeness in self._phrases():
            if len("".join(phrase)) > 1:  # a lone letter is a captioner's slip
                uses.setdefault(phrase, []).append(wholeness)
        merits = []
        for phrase, wholeness_of_uses in uses.items():
            expected = sum(self.chances.get(word, 0.0) for word in set(phrase)) / (len(phrase) + 4)
            repeated = 1 + 0.4 * math.log(len(wholeness_of_uses)) * (len(phrase) > 1)
            merits.append((expected * max(wholeness_of_uses) * repeated / (1 + 0.5 * taken[phrase]), phrase))
        return sorted(merits, key=lambda merit: -merit[0])
