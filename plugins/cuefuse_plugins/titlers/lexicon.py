"""What titling knows of a language's words: which are rare, and which can open or close a noun phrase."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_LETTERS = r"[^\s!-/:-@\[-`{-~¡«»¿،؟।♪♫\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]+"
_TOKEN = re.compile(rf"{_LETTERS}(?:(?:['.&-]|(?<=\d),){_LETTERS})*[+#]*|\S")
UNSAID = re.compile(r"\[[^\]]{0,40}\]|\([^)]{0,40}\)|^[\w. ]{1,25}:\s")
"""Captioners' notes of sounds and speakers."""

_ASIDES = re.compile(
    r"today|tonight|yesterday|tomorrow|morning|afternoon|evening|reporter|correspondent|welcome|episode"
)
"""Words of the programme itself, rather than of its subjects."""

_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ed|ions?|ers?|ies|es|'s|[esy])$")

COUNTS_FILE = "english.tsv"
RAREST = 7.0


class WordStatistics(NamedTuple):
    """`rarity` is minus the log of the share of passages that hold the word. The others are probabilities."""

    rarity: float
    nominal: float
    """How often it follows a determiner, as nouns and adjectives do."""
    closing: float
    """How often punctuation or a function word follows it, as they follow nouns."""


FUNCTION_WORD = WordStatistics(0.0, 0.0, 0.0)
VERB = WordStatistics(RAREST, 0.02, 0.3)
NOUN = WordStatistics(RAREST, 0.4, 0.7)
ADJECTIVE = WordStatistics(RAREST - 2, 0.2, 0.2)


def tokens(sentence: str) -> list[str]:
    """Words as they are written, and each mark of punctuation."""
    return _TOKEN.findall(UNSAID.sub(",", sentence.replace("’", "'")))


def stem_of(word: str) -> str:
    """What the forms of a lower-case word share: at most six letters, with no English ending."""
    return _SUFFIX.sub("", word)[:6]


@cache
def english() -> dict[str, WordStatistics]:
    """Common spoken English, counted by scripts/count_words.py: words in lower case, and initials in capitals."""
    rows = (line.split("\t") for line in files(__package__).joinpath(COUNTS_FILE).read_text("utf-8").splitlines())
    return {
        word: WordStatistics(float(rarity), float(nominal), float(closing)) for word, rarity, nominal, closing in rows
    }


@cache
def stop_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def guess_english(word: str) -> WordStatistics:
    if "'" in word.removesuffix("'s"):
        return FUNCTION_WORD
    return VERB if word.endswith(("ly", "ed")) and word.islower() else NOUN


def look_up(word: str, language: str) -> WordStatistics:
    """The entry of a word as it is written. One that is not listed is judged by its form."""
    lower = word.lower()
    if not any(map(str.isalpha, word)) or _ASIDES.fullmatch(lower):
        return FUNCTION_WORD
    if language == "en":
        stem = lower.removesuffix("'s")
        return english().get(lower) or english().get(stem) or english().get(stem.upper()) or guess_english(word)
    if lower in stop_words(language) or len(word) < 2:
        return FUNCTION_WORD
    return ADJECTIVE if language == "de" and word.islower() else NOUN
