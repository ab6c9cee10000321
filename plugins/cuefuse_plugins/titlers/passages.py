"""What is said in each segment, as sentences, tokens and passages."""

import re
from collections.abc import Sequence

from cuefuse import Segments, Text
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage
from cuefuse_plugins.titlers.lexicon import FUNCTION_WORD, look_up, tokens

GREETED = re.compile(r"(?:^| )(?:i'm|hey|hi|hello|hallo|thanks|thank you|danke) (?:, )?(\w+(?: \w+)?) [.,!]")
NAME_RARITY = 5.5
"""Rare words that are greeted or thanked are the names of presenters, who are not what their stories are about."""


def said_in(segments: Segments, sentences: Text) -> list[list[str]]:
    """The sentences whose middles lie in each segment."""
    middles = (sentences.starts + sentences.ends) / 2
    return [list(sentences.take((s.start <= middles) & (middles < s.end)).texts) for s in segments]


def tokens_of(said: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[word for text in texts for word in (*tokens(text), ".")] for texts in said]


def passages_of(written: Sequence[Sequence[str]], spelling: Spelling) -> list[Passage]:
    """A passage for each segment's tokens."""
    lowered = [[word.lower() for word in words] for words in written]
    entries = {word: look_up(spelling.usual(word), spelling.language) for word in set().union(*lowered)}
    greeted = (name for words in lowered for names in GREETED.findall(" ".join(words)) for name in names.split())
    entries |= {name: FUNCTION_WORD for name in greeted if entries[name].rarity > NAME_RARITY}
    return [Passage(words, entries) for words in lowered]
