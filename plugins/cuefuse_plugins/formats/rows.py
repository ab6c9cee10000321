"""The rows of a transcript, whatever its format, and what their words and times say of a file that does not tell."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Any
from unicodedata import east_asian_width, normalize

from cuefuse import Text
from cuefuse.toolkit.tokens import SENTENCE_END

Row = tuple[float, float, str, str]
"""Start, end, text and speaker. The end is infinite where the file gives none."""

LETTERS_A_SECOND = 12
"""Unhurried speech."""
_FULL_STOP = re.compile(r"[.。…।][\"'”’»)」]*\s*$")


def text_of(rows: Iterable[Row], **facts: Any) -> Text:
    """The rows that say anything, in order and each on one line. One that runs backwards ends where it starts."""
    said = [
        (start, end if end > start else start, words, who)
        for start, end, text, who in rows
        if (words := " ".join(text.split()))
    ]
    said.sort(key=lambda row: row[0])
    starts, ends, texts, speakers = zip(*said, strict=True) if said else ((), (), (), ())
    if math.inf in ends:
        starts, ends, texts, speakers = zip(*_ended(said), strict=True)
    return Text(starts, ends, texts, speakers, meta={name: fact for name, fact in facts.items() if fact is not None})


def clipped(rows: Iterable[Row]) -> list[Row]:
    """For words that have starts only, and stay on the screen while the next are said."""
    said = sorted((row for row in rows if row[2].strip()), key=lambda row: row[0])
    return [(row[0], min(row[1], after[0]), *row[2:]) for row, after in pairwise(said)] + said[-1:]


def reads_as_speech(rows: Sequence[Row]) -> bool:
    """Whether timed lines are what was said, not the titles of chapters: they fill their time, or are sentences."""
    rows = sorted((row for row in rows if row[2].strip()), key=lambda row: row[0])
    if not rows:
        return False
    firsts, speakers = [row[2].strip().partition("\n")[0] for row in rows], [row[3] for row in rows if row[3]]
    are_sentences = _share(SENTENCE_END, firsts) >= 0.6 and _share(_FULL_STOP, firsts) > 0
    if len(rows) == 1:
        is_turn = rows[0][1] < math.inf or (bool(speakers) and not re.search(r"\d:\d\d", firsts[0]))
        return are_sentences and is_turn and rows[0][0] < 60
    pace = (rows[-1][0] - rows[0][0]) / sum(_letters(row[2]) for row in rows[:-1])
    is_dense = pace < 0.25 and sum(_letters(row[2]) for row in rows) >= 150
    is_brisk = pace < 1.5 and median(b[0] - a[0] for a, b in pairwise(rows)) <= 45
    take_turns = len(speakers) >= 0.8 * len(rows) and len(set(speakers)) < len(speakers)
    return is_dense or (are_sentences and is_brisk) or (take_turns and (are_sentences or is_brisk))


def are_milliseconds(rows: Sequence[Row]) -> bool:
    """For times with no unit: they are whole numbers, and as seconds each letter would take over 20 s to say."""
    if not all(float(time).is_integer() for row in rows for time in row[:2] if time < math.inf):
        return False
    followed = zip(rows, [*(row[0] for row in rows[1:]), math.inf], strict=False)
    lengths = [
        ((end if end < math.inf else after) - start, _letters(text)) for (start, end, text, _), after in followed
    ]
    paces = [length / letters for length, letters in lengths if letters and 0 < length < math.inf]
    texts, last = [row[2].strip() for row in rows], max((row[0] for row in rows), default=0)
    are_titles = all(text[:1].isupper() and not text.isupper() for text in texts) and not _share(_FULL_STOP, texts)
    return bool(paces) and median(paces) > 20 and last + lengths[-1][0] >= 1000 and (last > 48 * 3600 or not are_titles)


def is_prose_in_milliseconds(rows: Sequence[Row]) -> bool:
    """For tables and lists, where the same numbers could be seconds and the texts could be titles."""
    texts, hours = [row[2].strip() for row in rows], max((row[0] for row in rows), default=0) / 3600
    unlike_titles = hours > 6 and sum(not text[:1].isupper() for text in texts) >= 0.3 * len(texts)
    return are_milliseconds(rows) and (hours > 48 or unlike_titles or _share(_FULL_STOP, texts) >= 0.1)


def from_milliseconds(rows: Iterable[Row]) -> list[Row]:
    return [(start / 1000, end / 1000, text, speaker) for start, end, text, speaker in rows]


def _ended(rows: list[Row]) -> list[Row]:
    """A row with no end runs to the next start. Those with one start share the time by their length."""
    groups = [list(group) for _, group in groupby(rows, key=lambda row: row[0])]
    ended = []
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        time, letters = group[0][0], sum(_letters(row[2]) for row in group if row[1] == math.inf)
        pace = (following[0][0] - time) / max(letters, 1) if following else 1 / LETTERS_A_SECOND
        ended += [row for row in group if row[1] < math.inf]
        for _, _, text, speaker in (row for row in group if row[1] == math.inf):
            start, time = time, time + pace * _letters(text)
            ended.append((max(round(start, 3), group[0][0]), max(round(time, 3), group[0][0]), text, speaker))
    return sorted(ended, key=lambda row: row[0])


def _letters(text: str) -> int:
    """A Han character, a kana or a Hangul block takes as long to say as several letters."""
    said = normalize("NFC", text.strip())
    return len(said) * (3 if said and east_asian_width(said[0]) == "W" else 1)


def _share(pattern: re.Pattern[str], texts: Sequence[str]) -> float:
    return sum(bool(pattern.search(text[-20:])) for text in texts) / max(len(texts), 1)
