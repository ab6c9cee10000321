"""Whisper's tokens and karaoke's syllables, joined into words as the running text spells them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from cuefuse.toolkit.tokens import space_between
from cuefuse_plugins.formats.rows import Row

_LOOKAHEAD = 300


def are_tokens(texts: Sequence[str]) -> bool:
    """Whether these are Whisper's tokens, which are words or parts of words: only a leading space starts a word."""
    sample = [text for text in texts[:200] if text.strip()]
    opening = sum(text[0] == " " for text in sample)
    return opening > 0.25 * len(sample) and sum(" " in text.strip() for text in sample) <= 0.05 * len(sample)


def whole_words(tokens: Iterable[Row]) -> list[Row]:
    """Joins each piece to the one before unless a space parts them, or they are in a script that has no spaces."""
    words: list[Row] = []
    for start, end, text, speaker in (token for token in tokens if token[2]):
        before = words[-1][2] if words else " "
        is_apart = before[-1].isspace() or text[0].isspace() or (text[0].isalnum() and not space_between(before, text))
        if text.isspace() and words:
            words[-1] = (*words[-1][:2], before + text, words[-1][3])
        elif is_apart:
            words.append((start, end, text, speaker))
        else:
            words[-1] = (words[-1][0], max(words[-1][1], end), before + text, words[-1][3])
    return words


def spelled(words: list[Row], text: str) -> list[Row]:
    """The words as the running text spells and punctuates them, at their own times. It says where each word ends."""
    if [word[2].strip() for word in words] == text.split():
        return words
    cuts = list(_places(words, text))
    if 2 * len(cuts) <= sum(bool(letters_of(word[2])) for word in words):
        return whole_words(words) if are_tokens([word[2] for word in words]) else words
    edges = [0, *(at for _, at in cuts[1:]), len(text)]
    firsts = [0, *(index for index, _ in cuts[1:]), len(words)]
    pieces = []
    for n in range(len(cuts)):
        own = words[firsts[n] : firsts[n + 1]]
        pieces.append((own[0][0], max(word[1] for word in own), text[edges[n] : edges[n + 1]], own[0][3]))
    return whole_words(pieces)


def _places(words: list[Row], text: str) -> Iterator[tuple[int, int]]:
    """Each word that is found, and where in the text it begins, with any quotation mark that opens it."""
    places = [at for at, character in enumerate(text) if character.isalnum()]
    letters, keys, reached = letters_of(text), [letters_of(word[2]) for word in words], 0
    for index, key in enumerate(keys):
        at = reached
        if not letters.startswith(key, at):
            at = letters.find("".join(keys[index : index + 3]), reached, reached + _LOOKAHEAD)
        if key and at >= 0:
            between = text[places[at - 1] + 1 if at else 0 : places[at]]
            opening = re.split(r"\s", between)[-1] if " " in between else ""
            yield index, places[at] - len(opening)
            reached = at + len(key)


def letters_of(text: str) -> str:
    return "".join(character.lower()[0] for character in text if character.isalnum())
