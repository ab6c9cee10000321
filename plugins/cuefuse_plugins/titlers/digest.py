"""The few sentences that say what a segment is about, cleared of the hesitations of speech."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage, Phrase
from cuefuse_plugins.titlers.lexicon import tokens
from cuefuse_plugins.titlers.passages import tokens_of
from cuefuse_plugins.titlers.salience import passages_in_context
from cuefuse_plugins.titlers.tidying import tidied

WORDS, KEYPHRASES = 72, 5
"""The size of a digest. The generator's time grows with it."""
SAID_AGAIN = 0.35
"""What a word is still worth once a chosen sentence holds it."""
OPENING, OPENING_WORDS, QUESTION = 0.7, 60, 1.3
"""The gain of a segment's first sentence, the words over which that halves, and the weight of a question."""
_PADDING = re.compile(
    r"(?i)\b(?:good (?:morning|evening)|welcome (?:back )?to(?: [\w'-]+){1,6})[,.!]"
    r"|\b(?:I (?:think|guess|mean|feel like)|really|just|very|definitely|essentially|a little bit|kinda|yeah"
    r"|(?<!what )(?<!this )(?<!that )(?<!any )(?:kind|sort) of"
    r"|(?<!look )(?<!looks )(?<!feel )(?<!would )(?<!'d )(?<!\bI )(?<!you )(?<!n't )like)(?![\w'-]),?"
)
"""A greeting would have the segment called after the show, and hedges take the room of words that tell something."""


def telling_sentences(sentences: Sequence[str], passage: Passage, budget: int) -> list[str]:
    """The sentences that hold most of what a title is likely to say, within `budget` words, in their order."""
    worth = dict(passage.chances)
    lengths = [len(sentence.split()) for sentence in sentences]
    words = [{word.lower() for word in tokens(sentence)} & worth.keys() for sentence in sentences]
    weights, before = [], 0
    for sentence, length in zip(sentences, lengths, strict=True):
        early = 1 + OPENING / (1 + before / OPENING_WORDS)
        weights.append(early * (QUESTION if sentence.endswith("?") else 1) / (length + 8))
        before += length
    left, chosen = {at for at, length in enumerate(lengths) if length > 1}, []
    while left := {at for at in left if lengths[at] <= budget}:
        best = max(sorted(left), key=lambda at: weights[at] * sum(worth[word] for word in sorted(words[at])))
        chosen.append(best)
        left.remove(best)
        budget -= lengths[best]
        worth |= {word: worth[word] * SAID_AGAIN for word in words[best]}
    return [sentences[at] for at in sorted(chosen)]


def _keyphrases(passage: Passage) -> list[Phrase]:
    chosen: list[Phrase] = []
    seen: set[str] = set()
    for _, phrase in passage.ranked(Counter()):
        stems = {word[:5] for word in phrase}
        if len(chosen) < KEYPHRASES and len(stems - seen) > len(stems) / 2:
            chosen.append(phrase)
            seen |= stems
    return chosen


@dataclass(frozen=True)
class Digest:
    """What the generator is told of one segment."""

    passage: Passage
    keyphrases: Sequence[str]
    sentences: Sequence[str]

    @property
    def prompt(self) -> str:
        """The adapter was trained on prompts of this form, so a change to it calls for training again."""
        return f"Write a title: {' '.join(self.sentences)} Topics: {', '.join(self.keyphrases)}"


def digests(said: Sequence[Sequence[str]], words: int = WORDS) -> tuple[list[Digest], Spelling]:
    """A digest of each segment's English sentences, and how the recording spells its words."""
    clean = [[tidied(_PADDING.sub("", sentence), "en") for sentence in sentences] for sentences in said]
    written = tokens_of(clean)
    spelling = Spelling(written, "en")
    found = []
    for sentences, passage in zip(clean, passages_in_context(written, spelling), strict=True):
        chosen = telling_sentences(sentences, passage, words)
        phrases = [" ".join(map(spelling.usual, phrase)) for phrase in _keyphrases(passage)]
        found.append(Digest(passage, phrases, [s.lower() for s in chosen] if spelling.shouted else chosen))
    return found, spelling
