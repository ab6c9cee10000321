"""Rolling and roll-up captions show each line again while the next one appears. This keeps each word once."""

from collections.abc import Sequence

from cuefuse.toolkit.tokens import is_unspaced

ROLLING_SHARE = 0.15
"""Captions roll when at least this share of cues carry on from the one before. Speech repeats itself far less."""


def each_word_once(cues: Sequence[str]) -> list[str]:
    """Each cue's text, lines joined by "\\n", without what the cue before it already showed. Some become empty.

    Captions that do not roll come back as they are, so a speaker who says "No." twice still does.
    """
    screens = [[" ".join(line.split()) for line in cue.split("\n") if line.strip()] for cue in cues]
    fresh = [_new_lines(before, now) for before, now in zip([[], *screens], screens, strict=False)]
    pairs = list(zip(screens, screens[1:], fresh[1:], strict=False))
    carried = [(before, now) for before, now, new in pairs if new != now and before != now]
    scrolls = any(len(before) > 1 or len(now) > 1 for before, now in carried)
    if len(carried) < ROLLING_SHARE * len(pairs) or not (scrolls or len(carried) >= 3):
        return list(cues)
    texts = ["\n".join(lines) for lines in fresh]
    return _with_words_whole(texts)


_CONTINUES = "\0"
"""Marks new text that carries on a word, as where a decoder shows two characters at a time."""


def _new_lines(before: list[str], now: list[str]) -> list[str]:
    for count in range(min(len(before), len(now), 15), 0, -1):  # a screen has fifteen rows
        last, grown = before[-1], now[count - 1]
        if grown.startswith(last) and before[-count:-1] == now[: count - 1]:
            added = grown[len(last) :]
            added = added[1:] if added[:1] == " " else added and _CONTINUES + added
            return [added, *now[count:]] if added else now[count:]
    return now


def _with_words_whole(texts: list[str]) -> list[str]:
    previous = 0
    for index, text in enumerate(texts):
        if text.startswith(_CONTINUES):
            added = text[1:]
            ending = "" if is_unspaced(added) else added.split(maxsplit=1)[0]
            texts[previous] += ending
            texts[index] = added[len(ending) :].lstrip()
        if texts[index]:
            previous = index
    return texts
