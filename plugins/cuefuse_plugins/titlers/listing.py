"""Titles that list a segment's key terms, for the languages that the generator does not write."""

import re
from collections.abc import Sequence
from itertools import chain, combinations

from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.chinese import chinese_terms
from cuefuse_plugins.titlers.passages import tokens_of
from cuefuse_plugins.titlers.phrases import key_terms
from cuefuse_plugins.titlers.salience import passages_in_context
from cuefuse_plugins.titlers.tidying import tidied
from cuefuse_plugins.titlers.unspaced import lacks_spaces, unspaced_terms

AND = {"de": " und ", "es": " y ", "fr": " et ", "it": " e ", "nl": " en ", "pt": " e ", "ja": "と", "zh": "与"}
_VAGUE_GERMAN = re.compile(
    r"leuten?|thema|themen|fragen?|art|sachen?|dinge?n?|fall|punkt|seite|endeffekt|prinzip|weise|richtung|bereich"
    r"|woche|grund|meinung|ahnung|sinn|form|wort|moment|erachtens|okay|naja"
)


def _german_nouns(words: Sequence[str], spelling: Spelling) -> list[str]:
    """An adjective would keep the ending of the sentence that it is taken from."""
    return [
        "," if spelling.usual(word.lower()).islower() or _VAGUE_GERMAN.fullmatch(word.lower()) else word
        for word in words
    ]


def _terms(said: Sequence[Sequence[str]], language: str) -> list[list[str]]:
    if lacks_spaces(language):
        texts = ["\n".join(sentences) for sentences in said]
        return list(map(chinese_terms, texts)) if language == "zh" else unspaced_terms(texts, language)
    written = tokens_of([[tidied(sentence, language) for sentence in sentences] for sentences in said])
    spelling = Spelling(written, language)
    if language == "de" and any(word.istitle() for word in map(spelling.usual, map(str.lower, chain(*written)))):
        written = [_german_nouns(words, spelling) for words in written]
    found = [key_terms(passage, spelling) for passage in passages_in_context(written, spelling)]
    return [list(map(spelling.title, terms)) for terms in found] if spelling.shouted else found


def listed_titles(said: Sequence[Sequence[str]], language: str) -> list[list[str]]:
    """For each segment's sentences, its possible titles, best first."""
    count, last = 3 if language == "zh" else 2, AND.get(language, ", ")

    def title(terms: Sequence[str]) -> str:
        text = last.join(filter(None, ("、".join(terms[:-1]), terms[-1])))
        return text if text[1:2].isupper() else text[:1].upper() + text[1:]

    found = _terms(said, language)
    return [list(map(title, combinations(terms, min(count, len(terms))))) if terms else [] for terms in found]
