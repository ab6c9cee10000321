"""Reads the cues of WebVTT and SubRip, which differ little once both are read as tolerantly as players do.

Other subtitle formats become such cues too, so that all lose their markup and their repeats in one way.
"""

import html
import re
from itertools import accumulate
from operator import eq
from typing import Any, NamedTuple

import numpy as np

from cuefuse import CuefuseError, LineError, Text, each_word_once, times
from cuefuse_plugins.formats.rows import Row, text_of
from cuefuse_plugins.formats.speakers import with_speakers
from cuefuse_plugins.formats.word_pieces import are_tokens, whole_words

WORD_JOINER = "\u2060"

_SPACE = "[ \t\xa0\ufeff\u200e\u200f]*"
_TIME = r"(?:(?:(\d{1,4}):)?(\d{1,4}):|(?=\d+[.,]))(\d{1,6}(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"\n{_SPACE}{_TIME}{_SPACE}(?:--+ ?>|[–—]>|→){_SPACE}{_TIME}(?![^\s])([^\n]*)")
_FIELDS = 8
_BROKEN_TIMING = (
    r"(?m)^[^\w\n]{0,4}(?:\d+:[^\n>]{0,30}->|[\d.,]+ *--> *[\d.,:]+ *$|[^\n]{0,12}--> *\d+:\d\d"
    r"|\d+:\d\d[\d:]*[.,]\d+[^\w\n]{1,8}\d+:\d\d[\d:]*[.,]\d+ *$)"
)
_TIME_AFTER_TIME = re.compile(r"\n[ \t]*\d+:\d\d")
_SETTINGS = re.compile(r"(?:\s+[\w-]+: ?\S+)*\s*")
_IDENTIFIER = re.compile(r"\n[ \t]*\n([^\n]+)\Z|\n[ \t]*(\d+)[ \t]*\Z")
_NOT_SPOKEN = re.compile(r"\n\n(?:NOTE|STYLE|REGION|\ufeff?WEBVTT)(?![^ \t\n])(?:[^\n]|\n(?!\n))*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]([^<>\n]*)>")
_WORD_TIME = re.compile(r"<(\d[\d:.]{4,20})>")
_LINE_BREAK = re.compile(r"<(?:br|BR) ?/?>")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_MARKUP = re.compile(
    r"<rt>[^<]*|</[A-Za-z][\w.]*>|<(?i:[biuscv]|ruby|em|strong|font|span|p)(?:\.[^\s<>]*)?>|<\d[\d:.]{4,20}>"
    r"|<(?:v|lang)(?:\.[^\s<>]*)?[ \t][^<>\n]*>|<[A-Za-z]+ +[\w-]+ ?=[^<>\n]*>|\{(?:\\|[A-Za-z]:)[^{}\n]*\}"
    r"|<(?P<closed>[A-Za-z]\w{0,30})(?: [^<>\n]{0,200})?>(?=[\s\S]{0,300}?</(?P=closed)>)"
)


class Cue(NamedTuple):
    start: float
    end: float
    payload: str
    identifier: str = ""


def parse_cues(text: str) -> list[Cue]:
    """The cues in the order of the file, with their markup."""
    parts = _TIMING.split("\n" + text)
    bodies = parts[::_FIELDS]
    if text.count("->") >= len(bodies) or _TIME_AFTER_TIME.search("".join(bodies)):
        for broken in re.finditer(_BROKEN_TIMING, text):
            if not _TIMING.match("\n" + text[broken.start() : broken.end() + 40]):
                line = text.count("\n", 0, broken.start()) + 1
                raise LineError(line, "a cue's times must look like 00:01:02.500 --> 00:01:04.000.")
    if len(bodies) == 1 and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise CuefuseError("there is no cue in it. Each begins with a line like 00:01:02.500 --> 00:01:04.000.")
    identifiers = [""] * len(bodies)
    for index, body in enumerate(bodies[:-1]):
        if not body.endswith("\n") and (identifier := _IDENTIFIER.search(body)):
            bodies[index], identifiers[index] = body[: identifier.start()], identifier[1] or identifier[2]
    payloads = [(_NOT_SPOKEN.sub("", body) if "\n\n" in body[:-1] else body).rstrip()[1:] for body in bodies[1:]]
    for index, rest in enumerate(parts[_FIELDS - 1 :: _FIELDS]):
        if rest and (words := rest[_SETTINGS.match(rest).end() :]):  # type: ignore[union-attr]
            payloads[index] = f"{words}\n{payloads[index]}"
    if len(parts) > 1 and len(parts[1] or "") == 1:
        _pad_milliseconds(parts)
    return list(map(Cue, _seconds(parts, 1), _seconds(parts, 4), payloads, identifiers))


def timing_lines(text: str) -> list[int]:
    """The line of each cue's times."""
    positions = [match.start() for match in _TIMING.finditer("\n" + text)]
    steps = (text.count("\n", before, at) for before, at in zip([0, *positions], positions, strict=False))
    return list(accumulate(steps, initial=1))[1:]


def plain(payload: str) -> str:
    """A cue's text without markup. What only looks like it stays, as in "List<String>" and "a<b and c>d"."""
    if "<" in payload or "{" in payload:
        payload = _MARKUP.sub("", _LINE_BREAK.sub("\n", payload) if "<b" in payload or "<B" in payload else payload)
    if "&" in payload:  # only whole references: "R&D" and "a&copy" are text
        payload = _REFERENCE.sub(lambda match: html.unescape(match[0]), payload)
    return payload.replace(WORD_JOINER, "").replace("\0", "")


def transcript_of(cues: list[Cue], **facts: Any) -> Text:
    """A row for each cue, for each voice within it, and for each word where words are timed."""
    cues = sorted(cues, key=lambda cue: cue.start)
    shown = [plain(cue.payload) for cue in cues]
    if any(map(eq, shown, shown[1:])):
        cues, shown = _shown_once(cues, shown)
    if are_tokens(shown) and not any("<v" in cue.payload for cue in cues):
        return text_of(whole_words((*cue[:2], text, "") for cue, text in zip(cues, shown, strict=True)), **facts)
    shown = [text.strip() for text in shown]
    fresh = each_word_once(shown) if any("\n" in text for text in shown) or _grows(shown) else shown
    rows: list[Row] = []
    for cue, whole, new in zip(cues, shown, fresh, strict=True):
        if not new:
            continue
        if "<" not in cue.payload:
            rows.append((cue.start, cue.end, new, ""))
            continue
        if cue.payload.count("<") == 1 and (voice := _VOICE.match(cue.payload)):  # the usual case, more quickly
            rows.append((cue.start, cue.end, new, html.unescape(voice[1]).strip()))
            continue
        pieces = _pieces(cue)
        if len(pieces) == 1:
            rows.append((*pieces[0][:2], new, pieces[0][3]))
        else:
            rows += _without_first_words(pieces, len(whole.split()) - len(new.split()))
    if not any(row[3] for row in rows) and (turns := with_speakers(rows)):
        return text_of(turns, names_in_text=True, **facts)
    return text_of(rows, **facts)


def _seconds(parts: list[str], first: int) -> list[float]:
    fields = zip(parts[first::_FIELDS], parts[first + 1 :: _FIELDS], parts[first + 2 :: _FIELDS], strict=True)
    seconds = [int(h or 0) * 3600 + int(m or 0) * 60 + float(s.replace(",", ".")) for h, m, s in fields]
    return list(np.round(seconds, 6).tolist())


def _pad_milliseconds(parts: list[str]) -> None:
    """Teams once wrote no leading zero in any field, so that 0:1:2.90 is 62.090 s."""
    places = [at + field for at in range(0, len(parts) - 1, _FIELDS) for field in (3, 6)]
    split = [parts[at].partition(".") for at in places]
    fractions = {fraction for _, _, fraction in split}
    is_unpadded = any(len(parts[at - 1] or "") == 1 or len(s[0]) == 1 for at, s in zip(places, split, strict=True))
    has_no_zeros = all(fraction.isdigit() and str(int(fraction)) == fraction for fraction in fractions)
    if is_unpadded and has_no_zeros and {len(fraction) for fraction in fractions} not in ({1}, {2}):
        for at, (whole, _, fraction) in zip(places, split, strict=True):
            parts[at] = f"{whole}.{fraction:0>3}"


def _shown_once(cues: list[Cue], shown: list[str]) -> tuple[list[Cue], list[str]]:
    """One cue for a line that is given twice, or again for each word that is highlighted in it."""
    kept, texts, seen = [cues[0]], [shown[0]], [cues[0].payload]
    for cue, text in zip(cues[1:], shown[1:], strict=True):
        last = kept[-1]
        if text == texts[-1]:
            highlights = _highlights(cue.payload)
            moves_on = cue.payload not in seen if highlights else _highlights(seen[-1])
            is_twin = cue[:2] == last[:2] and _VOICE.findall(cue.payload) == _VOICE.findall(last.payload)
            if is_twin or (moves_on and cue.start - last.end < 1):
                kept[-1] = last._replace(end=max(last.end, cue.end))
                seen = [*seen[-50:], cue.payload]
                continue
        kept.append(cue)
        texts.append(text)
        seen = [cue.payload]
    return kept, texts


def _highlights(payload: str) -> bool:
    """Whether markup sets one part of the line apart from the rest."""
    pieces = _MARKUP.split(payload)[::2]
    return sum(bool(piece.strip()) for piece in pieces) > 1 and not _WORD_TIME.search(payload)


def _grows(texts: list[str]) -> bool:
    """A quick test that spares one-line captions the search for rolling."""
    return sum(map(str.startswith, texts[1:], texts)) > len(texts) / 10


def _pieces(cue: Cue) -> list[Row]:
    """The cue split at each change of voice and each inner time."""
    pieces: list[Row] = []
    start, waiting = cue.start, []
    voices = ["", *_VOICE.split(cue.payload)]
    for speaker, speech in zip(voices[::2], voices[1::2], strict=True):
        for index, part in enumerate(_WORD_TIME.split(speech) if "<" in speech else [speech]):
            if index % 2 == 0:
                if text := plain(part):
                    waiting.append((text if index else f" {text}", html.unescape(speaker).strip()))
            elif (time := times.clock_seconds(part)) is not None:
                time = min(max(time, start), max(cue.end, start))
                pieces += [(start, time, *said) for said in waiting]
                start, waiting = time, []
    pieces += [(start, cue.end, *said) for said in waiting]
    # Karaoke times syllables. Where no piece has a space, each is a word.
    is_spaced = len(pieces) > 1 and any(" " in piece[2] for piece in pieces[1:])
    return [piece for piece in (whole_words(pieces) if is_spaced else pieces) if piece[2].strip()]


def _without_first_words(pieces: list[Row], count: int) -> list[Row]:
    kept = []
    for start, end, text, speaker in pieces:
        words = text.split()
        kept.append((start, end, " ".join(words[count:]), speaker))
        count = max(count - len(words), 0)
    return kept
