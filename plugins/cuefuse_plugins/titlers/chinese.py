"""Key terms in Chinese: the noun phrases that a segment is about, found with a word segmenter."""

import re
from collections.abc import Iterator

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
EARLY = 100
"""A term said after this many characters counts half as much as one said at once."""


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


def chinese_terms(text: str) -> list[str]:
    """A segment's best terms, less any that shares two characters with a better one."""

    def merit(phrase: str) -> float:
        """Long, and said often and early. The numbers were chosen on shows-zh/train."""
        uses = sum(1 / (1 + found.start() / EARLY) for found in re.finditer(re.escape(phrase), text))
        return float(uses * (2 if phrase.isascii() else min(len(phrase), 6)) ** 1.5)

    chosen: list[str] = []
    for phrase in sorted(dict.fromkeys(noun_phrases(text)), key=merit, reverse=True):
        said = "".join(chosen)
        is_new = not any(phrase[at : at + 2] in said for at in range(len(phrase) - 1))
        if is_new and len(chosen) < MOST_TERMS:
            chosen.append(phrase)
    return chosen
