"""Reads the cues of WebVTT and SubRip, which differ little once both are read as tolerantly as players do."""

import html
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from cuefuse import CuefuseError, LineError, Text, each_word_once, times

WORD_JOINER = "\u2060"

_TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d?(?:[.,]\d{1,9})?)"
_TIMING = re.compile(rf"\n[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}(?![^ \t\n])[^\n]*")
_BROKEN_TIMING = re.compile(r"^[ \t]*-?\d+:[^\n>]{0,30}->", re.MULTILINE)
_IDENTIFIER = re.compile(r"\n[ \t]*\n([^\n]+)\Z|\n[ \t]*(\d+)[ \t]*\Z")
_NOT_SPOKEN = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?![^ \t\n])(?:[^\n]|\n(?!\n))*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]([^<>\n]*)>")
_WORD_TIME = re.compile(r"<(\d[\d:.]{4,20})>")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<\d[\d:.]{4,20}>|\{(?:\\|[A-Za-z]:)[^{}\n]*\}")


class Cue(NamedTuple):
    start: float
    end: float
    payload: str
    identifier: str


Row = tuple[float, float, str, str]
"""A row of a transcript: start, end, text and speaker."""


def parse_cues(text: str) -> list[Cue]:
    """The cues in the order of the file, with their markup."""
    parts = _TIMING.split("\n" + text)
    bodies = parts[::7]
    if text.count("->") >= len(bodies):  # more arrows than timings
        for broken in _BROKEN_TIMING.finditer(text):
            if not _TIMING.match("\n" + text[broken.start() : broken.end() + 40]):
                line = text.count("\n", 0, broken.start()) + 1
                raise LineError(line, "a cue's times must look like 00:01:02.500 --> 00:01:04.000.")
    if len(bodies) == 1 and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise CuefuseError("there is no cue in it. Each begins with a line like 00:01:02.500 --> 00:01:04.000.")
    identifiers = [""] * len(bodies)
    for index, body in enumerate(bodies[:-1]):
        if not body.endswith("\n") and (identifier := _IDENTIFIER.search(body)):
            bodies[index], identifiers[index] = body[: identifier.start()], identifier[1] or identifier[2]
    payloads = ((_NOT_SPOKEN.sub("", body) if "\n\n" in body[:-1] else body).strip() for body in bodies[1:])
    return list(map(Cue, _seconds(parts, 1), _seconds(parts, 4), payloads, identifiers))


def timing_lines(text: str) -> list[int]:
    """The line of each cue's times."""
    positions = [match.start() for match in _TIMING.finditer("\n" + text)]
    steps = (text.count("\n", before, at) for before, at in zip([0, *positions], positions, strict=False))
    return list(accumulate(steps, initial=1))[1:]


def plain(payload: str) -> str:
    """A cue's text without markup."""
    if "<" in payload or "{" in payload:
        payload = _MARKUP.sub("", payload)
    if "&" in payload:  # only whole references: "R&D" and "a&copy" are text
        payload = _REFERENCE.sub(lambda match: html.unescape(match[0]), payload)
    return payload.replace(WORD_JOINER, "").replace("\0", "")


def transcript_of(cues: list[Cue], *, language: str | None = None) -> Text:
    """A row for each cue, for each voice within it, and for each word where words are timed."""
    cues = sorted(cues, key=lambda cue: cue.start)
    shown = [plain(cue.payload) for cue in cues]
    fresh = each_word_once(shown) if any("\n" in text for text in shown) or _grows(shown) else shown
    rows: list[Row] = []
    for cue, whole, new in zip(cues, shown, fresh, strict=True):
        if not new:
            continue
        if "<" not in cue.payload:
            rows.append((cue.start, cue.end, new, ""))
            continue
        pieces = _pieces(cue)
        if len(pieces) == 1:
            rows.append((*pieces[0][:2], new, pieces[0][3]))
        else:
            rows += _without_first_words(pieces, len(whole.split()) - len(new.split()))
    return text_of(rows, language=language)


def text_of(rows: Iterable[Row], *, language: str | None = None) -> Text:
    """The rows that say anything, in order and each on one line. One that runs backwards ends where it starts."""
    said = [(start, max(start, end), words, who) for start, end, text, who in rows if (words := " ".join(text.split()))]
    said.sort(key=lambda row: row[0])
    starts, ends, texts, speakers = zip(*said, strict=True) if said else ((), (), (), ())
    return Text(starts, ends, texts, speakers, meta={"language": language} if language else {})


def _seconds(parts: list[str], first: int) -> list[float]:
    fields = zip(parts[first::7], parts[first + 1 :: 7], parts[first + 2 :: 7], strict=True)
    return [round(int(h or 0) * 3600 + int(m) * 60 + float(s.replace(",", ".")), 6) for h, m, s in fields]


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
                if (text := plain(part)).strip():
                    waiting.append((text, html.unescape(speaker).strip()))
            elif (time := times.clock_seconds(part)) is not None:
                time = min(max(time, start), max(cue.end, start))
                pieces += [(start, time, *said) for said in waiting]
                start, waiting = time, []
    return pieces + [(start, cue.end, *said) for said in waiting]


def _without_first_words(pieces: list[Row], count: int) -> list[Row]:
    kept = []
    for start, end, text, speaker in pieces:
        words = text.split()
        kept.append((start, end, " ".join(words[count:]), speaker))
        count = max(count - len(words), 0)
    return kept
