"""Text as the models see it: without case or punctuation, so that captions and Whisper's words look alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cuefuse.timeline.tracks import Text

_KANA_AND_HAN = "\u3040-\u30ff\u3400-\u9fff"
"""Each character is a syllable or a word, so it can be a token alone, which a Thai letter cannot."""
UNSPACED = f"\u0e00-\u0eff{_KANA_AND_HAN}"
"""The scripts written with no spaces between words, as ranges for a pattern: Thai, Lao, kana and Han."""

_UNSPACED_OR_WIDE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
_PUNCTUATION = re.compile(r"[!-&(-/:-@\[-`{-~¡«»¿،؟।\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
_WORD = re.compile(f"[{_KANA_AND_HAN}]|[^\\s{_KANA_AND_HAN}]+")
SYLLABLE_LETTERS = 4
"""A Han character takes about as long to say as four letters."""
_SYLLABLE = re.compile(f"[{_KANA_AND_HAN}]")
_WORD_AND_SPACE = re.compile(f"[{_KANA_AND_HAN}][^\\w\\s]*\\s*|[^\\s{_KANA_AND_HAN}]+\\s*")
SENTENCE_END = re.compile(r"(?:(?P<question>[?\uff1f؟])|[.!…。\uff01।])[\"'”\u2019»)\]」]*\s*$")
_DESCRIBED_SOUND = re.compile(r"\[[^\]]*\]?|\([^)]*\)|\*[^*]*\*|^[^\[]*\]")
"""As in [MUSIC PLAYING], (applause) or * Musik *. A long run of these may be cut into sentences within a bracket."""


def is_wordless(text: str) -> bool:
    """Whether a caption at most describes a sound."""
    return not any(map(str.isalnum, _DESCRIBED_SOUND.sub("", text)))


def is_unspaced(text: str) -> bool:
    """Whether it opens in a script with no spaces between words, or with such a script's full-width punctuation."""
    return bool(_UNSPACED_OR_WIDE.match(text))


def space_between(before: str, after: str) -> str:
    """What joins two pieces of text: a space, or nothing within an unspaced script."""
    return "" if is_unspaced(before[-1:]) and is_unspaced(after) else " "


def normalise(text: str) -> str:
    """Lower case, with single spaces in place of all punctuation but the apostrophe."""
    return " ".join(_PUNCTUATION.sub(" ", text.lower().replace("\u2019", "'")).split())


def words_of(text: str) -> list[str]:
    """The normalised words. Each kana or Han character counts as one."""
    plain = normalise(text)
    return plain.split() if plain.isascii() else _WORD.findall(plain)


class Word(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str
    letters: int
    ends_cue: bool


def _whole_cues(cues: Text) -> list[tuple[float, float, str, str]]:
    """Paragraphs that share one speaker and one timestamp are one cue."""
    whole: list[tuple[float, float, str, str]] = []
    for start, end, text, speaker in zip(
        cues.starts.tolist(), cues.ends.tolist(), cues.texts, cues.speakers, strict=True
    ):
        if whole and (start, speaker) == (whole[-1][0], whole[-1][3]):
            whole[-1] = (start, max(whole[-1][1], end), f"{whole[-1][2]} {text}", speaker)
        else:
            whole.append((start, end, text, speaker))
    return whole


def timed_words(cues: Text) -> Iterator[Word]:
    """Each word, with the space after it. A cue's time is shared among its words by their length."""
    for start, end, text, speaker in _whole_cues(cues):
        words = _WORD_AND_SPACE.findall(" ".join(text.split()) + " ")
        lengths = [SYLLABLE_LETTERS if _SYLLABLE.match(word) else len(word) for word in words]
        total, said = sum(lengths), 0
        pace = (end - start) / max(total, 1)
        for word, letters in zip(words, lengths, strict=True):
            yield Word(
                start + said * pace, start + (said + letters) * pace, word, speaker, letters, said + letters == total
            )
            said += letters
