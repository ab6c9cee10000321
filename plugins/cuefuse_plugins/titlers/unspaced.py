"""Titles in Chinese and Japanese, where no spaces mark the words: a string that recurs in varied company is one."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from cuefuse_plugins.titlers.lexicon import stop_words

SHORTEST, LONGEST = 2, 10
_RUNS = {
    "zh": re.compile(r"(?:(?![的了是在和与也都就我你他她们这那啊呢吧吗])[\u3400-\u9fff])+"),
    "ja": re.compile(r"[\u30a1-\u30fc\u3400-\u9fff]+"),
}
"""The runs of characters that a phrase lies within: particles and pronouns end them."""


def lacks_spaces(language: str) -> bool:
    return language in _RUNS


def _strings(runs: Sequence[str]) -> Counter[str]:
    """Whole runs and strings that recur, but for those that are mostly part of a longer one."""
    counts = Counter(run[at : at + SHORTEST] for run in runs for at in range(len(run) - SHORTEST + 1))
    for length in range(SHORTEST + 1, LONGEST + 1):
        grown = (run[at : at + length] for run in runs for at in range(len(run) - length + 1))
        counts.update(string for string in grown if counts[string[:-1]] > 1)
    recurring = {string: count for string, count in counts.items() if count > 1}
    parts = {part for s, count in recurring.items() for part in (s[1:], s[:-1]) if count > 0.6 * counts[part]}
    whole = {run: 1 for run in runs if SHORTEST <= len(run) <= LONGEST}
    return Counter({string: count for string, count in (whole | recurring).items() if string not in parts})


def _ranked(text: str, others: Sequence[str], language: str) -> list[str]:
    def merit(string: str, count: int) -> float:
        rarity = math.log((len(others) + 1) / sum(string in other for other in others))
        return rarity * (0.1 + math.log(count)) * min(len(string), 6) / math.log(text.find(string) + 30)

    strings = _strings(_RUNS[language].findall(text))
    return sorted((s for s in strings if s not in stop_words(language)), key=lambda s: -merit(s, strings[s]))


def _title(text: str, others: Sequence[str], language: str) -> str:
    if not (ranked := _ranked(text, others, language)):
        return ""
    second = next((string for string in ranked[1:10] if set(string).isdisjoint(ranked[0])), None)
    return "、".join(sorted(filter(None, (ranked[0], second)), key=text.find))


def unspaced_titles(texts: Sequence[str], language: str) -> list[str]:
    """A title for each segment's text."""
    return [_title(text, texts, language) for text in texts]


def unspaced_terms(texts: Sequence[str], language: str) -> list[list[str]]:
    """For each segment's text, its best strings, less any that shares a character with a better one."""
    best = [_ranked(text, texts, language)[:10] for text in texts]
    return [[s for at, s in enumerate(strings) if set(s).isdisjoint("".join(strings[:at]))] for strings in best]
