"""How likely each word of a segment is to be in its title, given what the rest of the recording says."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cuefuse import Floats, probability
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage
from cuefuse_plugins.titlers.lexicon import stem_of
from cuefuse_plugins.titlers.passages import passages_of

WEIGHTS = np.array(
    [0.992, -0.639, 0.981, -0.07, 1.235, 0.223, -0.412, 0.339, -0.057, 0.336, 0.029, 0.801, 1.108, 0.446, 0.794]
)
BIAS = -2.593
"""A logistic model over the columns of `PassageInContext.evidence`: python -m scripts.titles.fit_words DATA"""
EARLY = 60
"""A word said after this many tokens counts half as much as one said at once."""


@dataclass(frozen=True)
class PassageInContext(Passage):
    """`earlier` counts the words of the passage before this one, and `everywhere` those of the whole recording."""

    earlier: Counter[str]
    everywhere: Counter[str]
    spelling: Spelling

    def evidence(self) -> Floats:
        words, stems = self.words, Counter(map(stem_of, self.counts.elements()))
        pairs = Counter(pair for pair in pairwise(words) if pair[0] in self.counts and pair[1] in self.counts)
        paired = {word: count for pair, count in reversed(pairs.most_common()) for word in pair}
        early, asked, ending = dict.fromkeys(words, 0.05), dict.fromkeys(words, 0.0), "."
        for at, word in reversed(list(enumerate(words))):
            # `tokens_of` closes each sentence with a full stop, after its own mark.
            ending = word if word in ".?" else ending
            early[word] += 1 / (1 + at / EARLY)
            asked[word] = max(asked[word], (ending == "?") / (1 + at / EARLY))
        rows = [
            (
                math.log(len(words)),
                math.log(self.everywhere[word] / count),
                math.log1p(self.earlier[word]),
                not self.spelling.usual(word).islower(),
                min(len(word), 10),
                math.log(early[word]),
                asked[word],
                math.log(paired.get(word, 1)),
                math.log(stems[stem_of(word)] / count),
            )
            for word, count in self.counts.items()
        ]
        return np.column_stack([super().evidence(), np.reshape(rows, (-1, 9))])

    @cached_property
    def chances(self) -> dict[str, float]:
        return dict(zip(self.counts, probability(BIAS + self.evidence() @ WEIGHTS).tolist(), strict=True))


def passages_in_context(written: Sequence[Sequence[str]], spelling: Spelling) -> list[PassageInContext]:
    """A passage for each segment's tokens."""
    alone = passages_of(written, spelling)
    everywhere = Counter(word for passage in alone for word in passage.words)
    before = [Counter[str](), *(passage.counts for passage in alone)]
    return [
        PassageInContext(passage.words, passage.entries, earlier, everywhere, spelling)
        for passage, earlier in zip(alone, before, strict=False)
    ]
