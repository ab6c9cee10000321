"""WebVTT and SubRip, as transcripts and as chapters."""

import html
import re
from itertools import pairwise
from typing import ClassVar

import numpy as np
from pydantic import Field

from cuefuse import Content, Reader, Segment, Segments, Text, Track, Writer, headings, times
from cuefuse.toolkit.tokens import space_between
from cuefuse_plugins.formats.cues import WORD_JOINER, parse_cues, plain, timing_lines, transcript_of
from cuefuse_plugins.formats.rows import Row

CHAPTERS_HEADER = "WEBVTT - chapters"
CHAPTERS_FIRST_NUMBER = "0000001"
"""SubRip has no header. To a player this is 1, and it tells a later run that the cues are not speech."""
CUE_BREAKING_PAUSE = 1.0

_CHAPTERS = re.compile(r"\s*WEBVTT(?:[^\n]*|(?:[^\n]*\n){1,3}Kind:[ \t]*)\bchapters\b", re.IGNORECASE)
_LABELLED = re.compile(r"\d+ \((.+)\)")
_MISTAKABLE = re.compile(r"<(?=[/\w])|\{(?=\\|\w:)|\\(?=[hNn])|(?<=\d)\s*-+(?=>)|&(?=#?\w+;)")


class SrtReader(Reader):
    """SubRip subtitles, as a transcript or as chapters."""

    name = "srt"
    suffixes: ClassVar[tuple[str, ...]] = (".srt",)
    opening_bytes = 2**11

    def content(self, text: str) -> Content:
        is_chapters = _CHAPTERS.match(text[:500]) or text.startswith(f"{CHAPTERS_FIRST_NUMBER}\n")
        return "labels" if is_chapters else "transcript"

    def labels(self, text: str) -> Segments:
        segments = []
        for cue, line in zip(parse_cues(text), timing_lines(text), strict=True):
            label = html.unescape(match[1]) if (match := _LABELLED.fullmatch(cue.identifier)) else ""
            segments.append(Segment(cue.start, cue.end, label, plain(cue.payload.strip()), line=line))
        return Segments(headings.from_headings(segments))

    def transcript(self, text: str) -> Text:
        # SubRip borrows the hard space and the line break of SubStation Alpha.
        return transcript_of(parse_cues(text.replace("\\h", " ").replace("\\N", " ")))


class VttReader(SrtReader):
    """WebVTT: a transcript with its speakers and word times, or chapters."""

    name = "vtt"
    suffixes = (".vtt", ".webvtt")

    def transcript(self, text: str) -> Text:
        language = re.search(r"^Language: *([\w-]+)", text[:200], re.MULTILINE)
        return transcript_of(parse_cues(text), language=language[1] if language else None)


class _SubtitleWriter(Writer):
    cue_characters: int = Field(
        84, ge=1, description="Single words are gathered into cues of up to so many characters: two lines of 42."
    )
    cue_seconds: float = Field(7.0, gt=0, description="The longest cue that single words are gathered into.")


class VttWriter(_SubtitleWriter):
    """WebVTT chapters, or a transcript with its speakers and word times."""

    name = "vtt"
    suffix = ".segments.vtt"

    def segments(self, segments: Segments) -> str:
        cues = (
            f"{number} ({_escaped(headings.one_line(s.label))})\n"
            f"{_timing(s.start, s.end)}\n{_escaped(headings.heading(s))}\n"
            for number, s in enumerate(segments, 1)
        )
        return "\n".join([f"{CHAPTERS_HEADER}\n", *cues])

    def track(self, track: Track) -> str:
        if not isinstance(track, Text):
            return super().track(track)
        cues = []
        for rows in _readable_cues(track, self.cue_characters, self.cue_seconds):
            start, _, text, speaker = rows[0]
            payload = (f"<v {_escaped(headings.one_line(speaker))}>" if speaker else "") + _escaped(text)
            for (_, ended, before, _), (begins, _, word, _) in pairwise(rows):
                pause = f"<{times.timestamp(ended)}>" if times.milliseconds(ended) < times.milliseconds(begins) else ""
                payload += f"{pause}{space_between(before, word)}<{times.timestamp(begins)}>{_escaped(word)}"
            cues.append(f"{_timing(start, rows[-1][1])}\n{payload}\n")
        return "\n".join(["WEBVTT\n", *cues])


class SrtWriter(_SubtitleWriter):
    """SubRip subtitles of a transcript, or a cue for each segment."""

    name = "srt"
    suffix = ".segments.srt"

    def segments(self, segments: Segments) -> str:
        cues = [(segment.start, segment.end, headings.heading(segment)) for segment in segments]
        return _subrip(cues).replace("1", CHAPTERS_FIRST_NUMBER, 1)

    def track(self, track: Track) -> str:
        if not isinstance(track, Text):
            return super().track(track)
        cues, speaker = [], ""
        for rows in _readable_cues(track, self.cue_characters, self.cue_seconds):
            text = rows[0][2] + "".join(space_between(a[2], b[2]) + b[2] for a, b in pairwise(rows))
            # As the file that was read had them.
            if track.meta.get("names_in_text") and rows[0][3] not in ("", speaker):
                speaker = rows[0][3]
                text = f"{speaker}: {text}"
            cues.append((rows[0][0], rows[-1][1], text))
        return _subrip(cues)


def _subrip(cues: list[tuple[float, float, str]]) -> str:
    blocks = []
    for number, (start, end, text) in enumerate(cues, 1):
        # SubRip has no escapes. An unseen word joiner stops text from being taken for markup or for a cue's times.
        text = _MISTAKABLE.sub(lambda match: match[0] + WORD_JOINER, text)
        lines = "\n".join(line for line in text.splitlines() if line.strip())
        blocks.append(f"{number}\n{_timing(start, end, decimal_mark=',')}\n{lines}\n")
    return "\n".join(blocks)


def _timing(start: float, end: float, *, decimal_mark: str = ".") -> str:
    return f"{times.timestamp(start, decimal_mark=decimal_mark)} --> {times.timestamp(end, decimal_mark=decimal_mark)}"


def _escaped(text: str) -> str:
    """Text that can neither be markup nor, by an empty line, end its cue."""
    text = html.escape(text.strip(), quote=False).replace("\r", "&#13;")
    text = re.sub(r"\{(?=\\|[A-Za-z]:)", "&#123;", text)
    return re.sub(r"\n(?=[^\S\n]*\n)", "&#10;", text)


def _readable_cues(transcript: Text, characters: int, seconds: float) -> list[list[Row]]:
    """Cues stay as they are. Single words are gathered into cues of a length that can be read."""
    columns = transcript.starts.tolist(), transcript.ends.tolist(), transcript.texts, transcript.speakers
    rows: list[Row] = [(s, e, text.strip(), who) for s, e, text, who in zip(*columns, strict=True) if text.strip()]
    single_words = sum(" " not in row[2] for row in rows)
    if single_words <= 0.9 * len(rows) or np.median(transcript.ends - transcript.starts) >= 1:
        return [[row] for row in rows]
    cues = [[rows[0]]]
    for row in rows[1:]:
        (start, end, word, speaker), cue = row, cues[-1]
        _, ended, before, spoke = cue[-1]
        carries_on = speaker == spoke and -0.001 < start - ended < CUE_BREAKING_PAUSE and before[-1] not in ".?!。？！"
        fits = end - cue[0][0] <= seconds and sum(len(r[2]) + 1 for r in cue) + len(word) <= characters
        if carries_on and fits:
            cue.append(row)
        else:
            cues.append([row])
    return cues
