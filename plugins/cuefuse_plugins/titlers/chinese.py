"""Key terms in Chinese: the noun phrases that set a segment apart, found with a word segmenter."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cuefuse_plugins.titlers.lexicon import stop_words

_SUBJECT = re.compile(r"n\w*|vn|an|j|eng")
_MODIFIER = re.compile(r"n\w*|vn|an|j|eng|a|b")
"""Parts of speech, in the segmenter's tags: what may end a phrase, and what may come before that."""
_VAGUE = re.compile(
    "东西|事情|时候|感觉|地方|情况|方面|部分|有点|大家|问题|"
    "方式|过程|状态|角度|意思|样子|大概|话题|时间|个人|基本上|实际上|"
    "办法|节目|我会|事儿|印象|基本|程度|整体|小时|明白|所有人|产生|例子|关键|大量|专门|太多|感兴趣|实际|谈谈|块钱|前段时间"
)
LONGEST, MOST_TERMS = 3, 5
"""Words in a term, and terms of a segment."""


def noun_phrases(text: str) -> Iterator[str]:
    import rjieba

    stops = stop_words("zh") | stop_words("en")
    run: list[str] = []
    for word, tag in rjieba.tag(text):
        if not _MODIFIER.fullmatch(tag) or len(word) < 2 or word.lower() in stops or _VAGUE.fullmatch(word):
            run = []
            continue
        run = [*run, word][-LONGEST:] if word not in run else [word]
        if _SUBJECT.fullmatch(tag):
            yield from ("".join(run[first:]) for first in range(len(run)))


def _terms(text: str, counts: Counter[str], spread: Counter[str], segments: int) -> list[str]:
    def merit(phrase: str) -> float:
        """Said often and early, long, and seldom said elsewhere. The powers were chosen on shows-zh/train."""
        rarity = math.log((segments + 1) / spread[phrase])
        length = 2 if phrase.isascii() else min(len(phrase), 5)
        return float(rarity**0.25 * (1 + math.log(counts[phrase])) * length**0.5 / math.log(text.find(phrase) + 5))

    chosen: list[str] = []
    for phrase in sorted(counts, key=merit, reverse=True):
        said = "".join(chosen)
        is_new = not any(phrase[at : at + 2] in said for at in range(len(phrase) - 1))
        if is_new and len(chosen) < MOST_TERMS:
            chosen.append(phrase)
    return chosen


def chinese_terms(texts: Sequence[str]) -> list[list[str]]:
    """For each segment's text, its best terms, less any that shares two characters with a better one."""
    counts = [Counter(noun_phrases(text)) for text in texts]
    spread = Counter(phrase for each in counts for phrase in each)
    return [_terms(text, each, spread, len(texts)) for text, each in zip(texts, counts, strict=True)]
