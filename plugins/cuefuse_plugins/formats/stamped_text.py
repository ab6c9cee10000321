"""Transcripts as text to be read by people, with a time at each turn: Otter, Rev, Teams, Descript, Whisper's log."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

from cuefuse import Content, CuefuseError, LineError, Reader, Text, times
from cuefuse_plugins.formats.cues import Cue, parse_cues, transcript_of
from cuefuse_plugins.formats.rows import Row, reads_as_speech, text_of
from cuefuse_plugins.formats.speakers import is_name, with_speakers

OPENING = 30_000
"""So many characters are enough to tell speech from show notes."""

_TIME = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3}|[:;]\d\d)?"
_STAMP = rf"(?P<bracket>[(\[]{{0,2}})(?P<start>{_TIME})(?: ?(?:-->|-|–|—|to) ?(?P<end>{_TIME}))?[)\]]{{0,2}}"
_TIME_FIRST = re.compile(
    rf"(?:[-*#]{{1,4}} )?{_STAMP}(?:\s*[-–—:|]\s+|:?$|\s+|(?<=[)\]]))(?![apAP]\.?[mM]\b)(?P<text>.*)"
)
_NAME_FIRST = re.compile(
    rf"(?:#{{1,4}} )?\[?(?P<name>[^\W\d_][^:\[\]\t]{{0,59}}?)\]?(?::\s*| [-–|·•] |\s+|(?=[(\[])){_STAMP}"
    r"(?::?$|(?:(?<=[)\]]):?|:|\s\s|\t)\s*(?P<text>.*))"
)
_INNER_STAMP = re.compile(rf"\[({_TIME})\]")
_LOGGED = re.compile(r"\[ *(\d\S{0,20}?)s? *--?> *(\S{1,20}?)s? *\] ?(.*)")
_CUES = re.compile(r"\s*(?:WEBVTT|\d+\n[\d:.,]+ --> )")
_NOT_SAID = re.compile(
    r"Transcribed (?:by|with) .{0,60}|.{0,60} (?:started|stopped) transcription"
    r"|(?:Meeting|Transcription) ended after .*|This editable transcript was computer generated.*|[-=_*]{3,}"
)
_CHAT = re.compile(r"\s*\d\d:\d\d:\d\d(?:\s+From .{1,120}:|\t[^\t\n]{1,60}:\t)")
"""Zoom saves a meeting's chat beside it."""


class StampedTextReader(Reader):
    """A transcript with a time at each turn or paragraph, before or after the speaker's name."""

    name = "stamped"
    suffixes: ClassVar[tuple[str, ...]] = (".txt", ".md")

    def content(self, text: str) -> Content | None:
        if _CUES.match(text) or _has_arrows(text):
            return "transcript"
        try:
            return "transcript" if not _CHAT.match(text) and reads_as_speech(_turns(text[:OPENING])) else None
        except LineError:
            return None

    def transcript(self, text: str) -> Text:
        if _CUES.match(text):
            return transcript_of(parse_cues(text))
        if not (rows := _turns(text)):
            raise CuefuseError("no line has a time such as 12:34 with words after it.")
        if not _has_arrows(text) and self.content(text) != "transcript":
            raise CuefuseError("its timed lines read as chapters, not as speech. `cuefuse convert` reads them.")
        return text_of(rows)


class WhisperLogReader(Reader):
    """What Whisper, whisper.cpp and faster-whisper print as they work. Their other lines are passed over."""

    name = "log"
    suffixes = (".log", ".txt")
    # Chapters may be typed with an arrow too, but not to a hundredth of a second.
    signature = r"\[\s?[\d:]+[.,]\d\d+s?\s--?>\s\d"

    def transcript(self, text: str) -> Text:
        cues = []
        for number, line in enumerate(_as_typed(text).split("\n"), 1):
            if "->" in line and (match := _LOGGED.search(line)):  # a progress bar may stand before it
                start, end = times.typed_seconds(match[1]), times.typed_seconds(match[2])
                if start is None or end is None:
                    raise LineError(number, "its times must look like [00:01.000 --> 00:04.000].")
                cues.append(Cue(start, end, match[3].removeprefix(" " if match[3].startswith("  ") else "")))
        if not cues:
            raise CuefuseError("no line is like [00:01.000 --> 00:04.000] Words.")
        return transcript_of(cues)


@dataclass
class _Turn:
    start: float
    end: float
    speaker: str
    lines: list[str]


def _as_typed(text: str) -> str:
    """Without a terminal's colours, and the unseen characters that come with text copied from a page."""
    return re.sub(r"\x1b\[[\d;]*m|[\0\ufeff\u200b\u200e\u200f]", "", text).replace("\xa0", " ")


def _has_arrows(text: str) -> bool:
    """Teams once put a cue's times above each speaker's name."""
    return bool(re.search(r"(?m)^\d+:\d+:\d+\.\d+ --> ", text[:OPENING]))


def _turns(text: str) -> list[Row]:
    plain = re.sub(r"\*\*|(?<=\])\(https?://[^()\s]{0,2000}\)", "", _as_typed(text))  # Markdown's bold and links
    if _has_arrows(text):
        plain = re.sub(r"(?m)(?<=\d\.)\d\d?(?= --> |[ \t]*$)", lambda ms: ms[0].zfill(3), plain)
    lines = [line.strip() for line in plain.split("\n")]
    named = {n: match for n, line in enumerate(lines) if ":" in line and (match := _NAME_FIRST.fullmatch(line))}
    uses = Counter(match["name"] for match in named.values())
    stamps = {n: match for n, line in enumerate(lines) if ":" in line and (match := _TIME_FIRST.fullmatch(line))}
    stamps |= {
        n: m for n, m in named.items() if is_name(m["name"]) or (uses[m["name"]] > 1 and m["name"].count(" ") < 3)
    }
    # Where times stand in brackets or after names, a line that opens with "10:30" is speech.
    bare = {n for n, m in stamps.items() if m.re is _TIME_FIRST and m["text"] and not m["bracket"]}
    skipped = bare if 2 * len(bare) < len(stamps) else set()
    turns = [_Turn(0, 0, "", [])]  # whatever stands above the first time
    for n, line in enumerate(lines):
        if (stamp := stamps.get(n)) and n not in skipped:
            start, end = _seconds(stamp["start"], n), _seconds(stamp["end"], n) if stamp["end"] else math.inf
            turns.append(_Turn(start, end, stamp.groupdict().get("name", "").strip(), []))
            line = stamp["text"] or ""
        if line and not _NOT_SAID.fullmatch(line):
            turns[-1].lines.append(line)
    _take_headings(turns)
    rows = [(turn.start, turn.end, "\n".join(turn.lines), turn.speaker) for turn in turns[1:]]
    return _split_at_inner_stamps(rows if any(row[3] for row in rows) else _with_names_from_text(rows))


def _take_headings(turns: list[_Turn]) -> None:
    """A name on a line of its own, below each time or above it."""
    said = turns[1:]
    if not said or any(turn.speaker for turn in said):
        return
    for holders, place in ((said, 0), (turns[:-1], -1)):
        lines = [t.lines[place].removesuffix(":") if len(t.lines) > (t is not turns[0]) else "" for t in holders]
        names = [line for line in lines if line and len(line) < 60 and is_name(line)]
        are_speakers = len(set(names)) < len(names) or all(turn.end < math.inf for turn in said) or place == -1
        if len(names) >= 0.8 * len(said) and are_speakers:
            for turn, holder, line in zip(said, holders, lines, strict=True):
                if line and len(line) < 60 and is_name(line):
                    turn.speaker = line
                    del holder.lines[place]
            return


def _with_names_from_text(rows: list[Row]) -> list[Row]:
    """By line, since Google Meet gives one time for many turns."""
    by_line = [(start, end, line, "") for start, end, text, _ in rows for line in text.split("\n")]
    return with_speakers(rows) or with_speakers(by_line) or rows


def _split_at_inner_stamps(rows: list[Row]) -> list[Row]:
    """Also gives a turn with no name the speaker of the one before."""
    split: list[Row] = []
    speaker = ""
    for start, end, text, name in rows:
        speaker, (first, *rest) = name or speaker, _INNER_STAMP.split(text)
        split.append((start, math.inf if rest else end, first, speaker))
        for stamp, words in zip(rest[::2], rest[1::2], strict=True):
            split.append((max(times.clock_seconds(stamp) or 0, split[-1][0]), math.inf, words, speaker))
    return split


def _seconds(stamp: str, index: int) -> float:
    """A timecode's frames are left out: a turn's time is no finer than a second."""
    seconds = times.clock_seconds(re.sub(r"(?<=:\d\d:\d\d)[:;]\d\d$", "", stamp))
    if seconds is None:
        raise LineError(index + 1, f"{stamp} is not a time: minutes and seconds go up to 59.")
    return seconds
