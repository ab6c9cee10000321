"""How likely each word of a segment is to be in its title, given what the rest of the recording says."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse import Floats, probability
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage
from cuefuse_plugins.titlers.passages import passages_of

WEIGHTS = np.array([1.48, -0.961, 0.923, -0.064, 1.11, 0.225, -0.313, 0.355, -0.055, -0.036, 0.091, 0.043])
BIAS = -2.126
"""A logistic model over the columns of `PassageInContext.evidence`: python -m scripts.titles.fit_words DATA"""


@dataclass(frozen=True)
class PassageInContext(Passage):
    """`earlier` counts the words of the passage before this one, and `everywhere` those of the whole recording."""

    earlier: Counter[str]
    everywhere: Counter[str]
    spelling: Spelling

    def evidence(self) -> Floats:
        length = len(self.words)
        last = {word: at for at, word in enumerate(self.words)}
        rows = [
            (
                math.log(length),
                math.log(self.everywhere[word] / count),
                math.log1p(self.earlier[word]),
                last[word] / length,
                not self.spelling.usual(word).islower(),
                min(len(word), 10),
            )
            for word, count in self.counts.items()
        ]
        return np.column_stack([super().evidence(), np.reshape(rows, (-1, 6))])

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
