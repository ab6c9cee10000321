"""A summary of each segment: the one or two of its own sentences that say most about it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from cuefuse import Segments, Text
from cuefuse.toolkit.tokens import SENTENCE_END, SYLLABLE_LETTERS, is_unspaced, space_between, words_of
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.lexicon import tokens
from cuefuse_plugins.titlers.passages import said_in, tokens_of
from cuefuse_plugins.titlers.salience import passages_in_context
from cuefuse_plugins.titlers.tidying import tidied
from cuefuse_plugins.titlers.unspaced import lacks_spaces

SHORTEST, LONGEST, BOTH = 40, 260, 360
"""In letters: the sentences that are preferred, and the most that two may have together."""
RUNNER_UP, SAID_AGAIN = 0.4, 0.3
"""A second sentence needs this share of the first one's merit, with words of the first counted at this share."""

_LEANING = re.compile(r"(?i)(it|that|they|he|she|those|these|which|because|or|then|thanks?|hey|hi|let's|i)\b")
"""Openings of English sentences that lean on the one before, or are only small talk."""


def _letters(sentence: str) -> int:
    return sum(SYLLABLE_LETTERS if is_unspaced(character) else 1 for character in sentence)


def _whole(pieces: Sequence[str]) -> Iterator[str]:
    """The `sentences` track cuts long sentences into pieces, which are joined again here as far as there is room."""
    sentence = ""
    for piece in pieces:
        if sentence and (SENTENCE_END.search(sentence) or _letters(sentence + piece) > LONGEST):
            yield sentence
            sentence = ""
        sentence += (space_between(sentence, piece) if sentence else "") + piece
    yield sentence


def _fitness(sentence: str, before: str) -> float:
    """How well a sentence stands alone, from 0 to 1."""
    end = SENTENCE_END.search(sentence)
    faults = [not end or bool(end["question"]), not SENTENCE_END.search(before), _LEANING.match(sentence)]
    return 0.5 ** sum(map(bool, faults)) * min(_letters(sentence) / SHORTEST, 1.0)


def _finished(sentence: str) -> str:
    opened = sentence if sentence[1:2].isupper() else sentence[:1].upper() + sentence[1:]
    return opened if SENTENCE_END.search(opened) else opened.rstrip(",;:，、 -") + "…"


def _summary(
    sentences: Sequence[str], worth: Mapping[str, float], words: Callable[[str], Sequence[str]], language: str
) -> str:
    fitness = [_fitness(*pair) for pair in zip(sentences, [".", *sentences], strict=False)]
    held = [dict.fromkeys(words(sentence)) for sentence in sentences]

    def merit(at: int, known: Mapping[str, None]) -> float:
        told = sum(worth.get(word, 0.0) * (SAID_AGAIN if word in known else 1) for word in held[at])
        return fitness[at] * told / (_letters(sentences[at]) + LONGEST / 2)

    if not sentences or not merit(best := max(range(len(sentences)), key=lambda at: merit(at, {})), {}):
        return ""
    others = [
        at
        for at, other in enumerate(sentences)
        if other != sentences[best] and _letters(other + sentences[best]) <= BOTH
    ]
    second = max(others, key=lambda at: merit(at, held[best]), default=None)
    chosen = [best] if second is None or merit(second, held[best]) < RUNNER_UP * merit(best, {}) else [best, second]
    return ("" if lacks_spaces(language) else " ").join(_finished(sentences[at]) for at in sorted(chosen))


def _pairs(sentence: str) -> list[str]:
    """Pairs of characters stand in for words where no spaces mark them."""
    return [first + second for first, second in zip(words_of(sentence), words_of(sentence)[1:], strict=False)]


def summaries_in(segments: Segments, track: Text) -> list[str]:
    """A summary of each segment. It is empty where nothing of substance is said."""
    language, said = track.meta.get("language") or "en", said_in(segments, track)
    clean = [[text for whole in _whole(pieces) if (text := tidied(whole, language))] for pieces in said]
    if lacks_spaces(language):
        counts = [Counter(pair for sentence in sentences for pair in _pairs(sentence)) for sentences in clean]
        spread = Counter(pair for each in counts for pair in each)
        worths = [
            {pair: math.log(count + 0.1) * math.log((len(said) + 1) / spread[pair]) for pair, count in each.items()}
            for each in counts
        ]
        return [_summary(*pair, _pairs, language) for pair in zip(clean, worths, strict=True)]
    written = tokens_of(clean)
    passages = passages_in_context(written, Spelling(written, language))
    return [
        _summary(sentences, passage.chances, lambda sentence: tokens(sentence.lower()), language)
        for sentences, passage in zip(clean, passages, strict=True)
    ]
