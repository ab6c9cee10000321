"""Text as the models see it: without case or punctuation, so that captions and Whisper's words look alike."""

import re

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Kana and Han characters, as a range in a pattern: scripts with no spaces between words."""

_PUNCTUATION = re.compile(r"[!-&(-/:-@\[-`{-~¡«»¿،؟।\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
_WORD = re.compile(f"[{UNSPACED}]|[^\\s{UNSPACED}]+")


def normalise(text: str) -> str:
    """Lower case, with single spaces in place of all punctuation but the apostrophe."""
    return " ".join(_PUNCTUATION.sub(" ", text.lower().replace("\u2019", "'")).split())


def words_of(text: str) -> list[str]:
    """The normalised words. In a script without spaces each character counts as one."""
    plain = normalise(text)
    return plain.split() if plain.isascii() else _WORD.findall(plain)
