"""Letter case for titles, from how a recording spells each word, or from rules where it is all in capitals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from cuefuse_plugins.titlers.lexicon import english, stop_words

_SMALL_WORDS = re.compile(r"an?|the|and|or|but|of|in|on|at|to|for|by|with|from|as|vs")
_INITIALS = re.compile(
    r"(?!(?:mrs?|dr|st|jr)$)(?:(?:[a-z]\.)+[a-z]?|[b-df-hj-np-tv-xz]{2,}|[a-z]{1,2}-?\d+|[a-z]+&[a-z]+)"
)
_UNPRONOUNCEABLE = re.compile(r"(?![^aeiou][aeiouy][^aeiou]|[aeiou][^aeiou][aeiouy])[a-z]{2,3}")
_WORD = re.compile(r"[^\s,:;!?]+")
_PLAIN_WORD = re.compile(r"\w+(?:['.&]\w+)*")


def _headline_word(word: str, language: str) -> str:
    is_english = language == "en"
    if _SMALL_WORDS.fullmatch(word) if is_english else word in stop_words(language):
        return word
    stem = word.removesuffix("'s")
    unlisted = is_english and stem not in english()
    if _INITIALS.fullmatch(stem) or (unlisted and (stem.upper() in english() or _UNPRONOUNCEABLE.fullmatch(stem))):
        return stem.upper() + word[len(stem) :]
    return "-".join(part.capitalize() for part in word.split("-"))


class Spelling:
    """How the words of one recording, given as passages of tokens, are usually written."""

    def __init__(self, passages: Sequence[Sequence[str]], language: str) -> None:
        words = [word for passage in passages for word in passage]
        self.language = language
        # The first word of a sentence says nothing of its own case.
        inner = Counter(word for before, word in pairwise(words) if before not in ".?!")
        self.shouted = sum(map(str.isupper, words)) > sum(map(str.islower, words))
        self._usual = {word.lower(): word for word in words if word.isupper()}
        self._usual |= {word.lower(): word for word, _ in reversed(inner.most_common())}

    def usual(self, word: str) -> str:
        """The usual form of a lower-case word."""
        return word if self.shouted else self._usual.get(word, word)

    def title(self, text: str) -> str:
        """Lower-case text as a title. Capitals hide which words are names, so they give Headline Case."""
        cased = _WORD.sub(lambda m: _headline_word(m[0], self.language) if self.shouted else self.usual(m[0]), text)
        return cased if cased[1:2].isupper() else cased[:1].upper() + cased[1:]

    def headline(self, text: str) -> str:
        """Text in any case, in Headline Case. Names such as "iPhone" and "NASA" keep their own."""

        def cased(found: re.Match[str]) -> str:
            word, lower = found[0], found[0].lower()
            opens = not any(map(str.isalnum, text[: found.start()].rpartition(":")[2]))
            own = next((form for form in (word, self.usual(lower)) if not form[1:].islower() and form != lower), "")
            if own and len(word) > 1 and (own == word or lower not in stop_words(self.language)):
                return own
            is_name = self.usual(lower).istitle() and lower not in stop_words(self.language)
            styled = lower.capitalize() if is_name else _headline_word(lower, self.language)
            return styled[:1].upper() + styled[1:] if opens or not _PLAIN_WORD.search(text, found.end()) else styled

        return _PLAIN_WORD.sub(cased, text)
