"""The JSON of speech recognisers. They differ only in their paths and units, which are listed here."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from cuefuse import CuefuseError, Text, times
from cuefuse_plugins.formats.rows import (
    Row,
    are_milliseconds,
    clipped,
    from_milliseconds,
    is_prose_in_milliseconds,
    reads_as_speech,
    text_of,
)
from cuefuse_plugins.formats.word_pieces import are_tokens, letters_of, spelled, whole_words

PARTS = (
    "segments",  # Whisper and its relatives, Podcasting 2.0, and our own
    "transcription",  # whisper.cpp
    "words",  # AssemblyAI, ElevenLabs, OpenAI
    "utterances",  # AssemblyAI
    "results.channels",  # Deepgram
    "results.items",  # AWS
    "results.audio_segments",
    "results",  # Google, Speechmatics
    "response.results",
    "monologues",  # Rev
    "events",  # YouTube's json3
    "recognizedPhrases",  # Azure
    "phrases",
    "entries",  # Microsoft Stream
    "chunks",  # Hugging Face
    "transcripts",  # Podlove
    "transcript",
    "snippets",
)
"""Where the list of cues or words is. Podlove and youtube-transcript-api also give that list alone."""
WORDS = ("words", "alternatives.0.words", "elements", "segs")
TEXT = (
    *("punctuated_word", "text", "word", "body", "utf8", "value", "transcript", "nBest.0.display"),
    *("alternatives.0.content", "alternatives.0.transcript"),
)
SPEAKER = (
    *("voice", "speakerDisplayName", "speaker_name", "speaker", "speaker_id", "speaker_label", "speakerLabel"),
    *("speakerTag", "speaker_tag", "alternatives.0.speaker"),
)
LANGUAGE = ("language", "language_code", "result.language")

MS, TICKS = 1000, 10**7
START = dict.fromkeys(("start_ms", "startMs", "tStartMs", "offsets.from", "offsetMilliseconds"), MS)
START |= {"offsetInTicks": TICKS}
START |= dict.fromkeys(("start", "startTime", "start_time", "startOffset", "start_offset", "ts", "offset"), 1)
START |= dict.fromkeys(("timestamps.from", "timestamp.0"), 1)
END = {"end_ms": MS, "endMs": MS, "offsets.to": MS}
END |= dict.fromkeys(("end", "endTime", "end_time", "endOffset", "end_offset", "end_ts", "timestamps.to"), 1)
END |= dict.fromkeys(("timestamp.1", "resultEndTime", "resultEndOffset"), 1)
DURATION = {"dDurationMs": MS, "durationMilliseconds": MS, "durationInTicks": TICKS, "duration": 1, "dur": 1}
"""Each field's units in a second. Whole numbers that are far too large for seconds are taken for milliseconds."""


def parts_of(document: Any) -> list[Any] | None:
    """The cues or words of a document, if it has a list of them that is not empty."""
    lists = [document] if isinstance(document, list) else (_found(document, (path,))[1] for path in PARTS)
    return next((parts for parts in lists if isinstance(parts, list) and parts and isinstance(parts[0], dict)), None)


def rows_of(parts: Sequence[Any]) -> list[Row]:
    """Empty where nothing has a time."""
    rows = _rows(parts, 0.0, math.inf, "")
    return rows if any(row[0] or row[1] < math.inf for row in rows) or _time(parts[0], START) is not None else []


def are_spoken(document: Any) -> bool:
    """Whether the parts of a document, of which this may be only the opening, are speech and not chapters."""
    parts = (parts_of(document) or [])[:50]
    rows = [row for row in rows_of(parts) if row[2].strip()]
    if not rows or any("title" in part for part in parts):
        return False
    if not isinstance(document, list) or any(row[3] for row in rows) or parts[0].keys() & {"duration", "word", "words"}:
        return True
    return reads_as_speech(rows) or is_prose_in_milliseconds(rows)


def counts_milliseconds(document: Any) -> bool:
    """AssemblyAI does, under the names that others use for seconds."""
    return isinstance(document, dict) and {"audio_url", "status"} <= document.keys()


def transcript_in(document: Any) -> Text:
    parts = parts_of(document)
    if parts is None and not any(_found(document, (path,))[1] == [] for path in PARTS):
        raise CuefuseError("it holds no transcript: there is no list of timed segments or words.")
    rows = rows_of(parts) if parts else []
    if parts and not rows:
        raise CuefuseError("its transcript has no times.")
    if isinstance(document, list) or "cuefuse" not in document:
        rows = _mended(rows, document, parts or [])
    language = _found(document, LANGUAGE)[1]
    return text_of(rows, language=language if isinstance(language, str) else None)


def _mended(rows: list[Row], document: Any, parts: list[Any]) -> list[Row]:
    """What only the whole document can tell: the unit, the spelling of words, and who said them."""
    words, whole = _found(document, ("words",))[1], _text(document)
    if words and isinstance(words, list) and words is not parts and not any(_found(p, WORDS)[1] for p in parts):
        rows = spelled(rows_of(words), " ".join(row[2] for row in rows)) or rows
    elif words is parts and whole:
        rows = spelled(rows, whole)
    elif are_tokens([row[2] for row in rows]) and not any(_found(part, WORDS)[1] for part in parts):
        rows = whole_words(rows)
    if counts_milliseconds(document) or are_milliseconds(rows):
        rows = from_milliseconds(rows)
    if turns := _turns(document):
        starts = [turn[0] for turn in turns]
        rows = [(*row[:3], row[3] or turns[max(bisect_right(starts, row[0]) - 1, 0)][1]) for row in rows]
    if len(parts) > 1 and _found(parts[-1], ("alternatives.0.words",))[1]:  # Google says all again, with speakers
        rows = list({(*row[:2], letters_of(row[2])): row for row in rows}.values())
    return clipped(rows) if _found(document, ("events",))[0] else rows


def _turns(document: Any) -> list[tuple[float, str]]:
    """AWS may keep its speakers' turns apart from their words."""
    turns = _found(document, ("results.speaker_labels.segments",))[1]
    return sorted((_time(turn, START) or 0, _speaker(turn)) for turn in turns) if isinstance(turns, list) else []


def _rows(parts: Sequence[Any], start: float, end: float, speaker: str) -> list[Row]:
    """Aligners leave some words, numbers above all, without times: such a word goes where the last one ended."""
    rows: list[Row] = []
    opening = ""
    for part in parts:
        begins, ends = _time(part, START), _time(part, END)
        if (offset := _time(part, {"tOffsetMs": MS})) is not None or "utf8" in part:
            begins, ends = round(start + (offset or 0), 6), end
        if begins is None:
            begins = (rows[-1][1] if rows[-1][1] < math.inf else rows[-1][0]) if rows else start
            ends = ends if ends is not None or _found(part, WORDS)[1] else begins
        if ends is None:
            ends = math.inf if (length := _time(part, DURATION)) is None else round(begins + length, 9)
        text, who, words = _text(part), _speaker(part) or speaker, _found(part, WORDS)[1]
        if part.get("type") in ("punctuation", "punct") and part.get("attaches_to") == "next":
            opening += text
        elif part.get("type") in ("punctuation", "punct") and rows:
            rows[-1] = (*rows[-1][:2], rows[-1][2] + text, rows[-1][3])
        elif isinstance(words, list) and words and (not text or any(_time(w, START) is not None for w in words)):
            inner = _rows(words, begins, ends, who)
            is_one_cue = "segs" in part and not any("tOffsetMs" in word for word in words)
            rows += [(begins, ends, "".join(r[2] for r in inner), who)] if is_one_cue else spelled(inner, text)
        elif part.get("type") != "spacing":
            rows.append((begins, ends, opening + text, who))
            opening = ""
    return rows


def _found(value: Any, paths: Sequence[str] | Mapping[str, int]) -> tuple[str, Any]:
    """The first of these paths that leads to something, and that thing."""
    for path in paths if isinstance(value, dict) else ():
        inner = value.get(path)
        if inner is None and "." in path and path.partition(".")[0] in value:
            inner = value
            for step in path.split("."):
                is_index = isinstance(inner, list) and step.isdigit() and int(step) < len(inner)
                inner = inner[int(step)] if is_index else inner.get(step) if isinstance(inner, dict) else None
        if inner is not None:
            return path, inner
    return "", None


def _time(part: Any, units: Mapping[str, int]) -> float | None:
    if not isinstance(part, dict):
        raise CuefuseError(f"{str(part)[:40]!r} stands where a segment or a word should.")
    path, time = _found(part, units)
    if time is None:
        return None
    if isinstance(time, dict) and all(isinstance(n, int | str) and str(n).isdigit() for n in time.values()):
        time = f"{time.get('seconds', 0)}.{time.get('nanos', 0):0>9}"  # as Protocol Buffers give a duration
    seconds = times.typed_seconds(time) if isinstance(time, str) else time
    if not isinstance(seconds, int | float) or not -1 < seconds < 1e15:
        raise CuefuseError(f"{path}: {str(time)[:40]!r} is not a time.")
    return max(seconds, 0) / units[path]


def _text(part: Any) -> str:
    text = _found(part, TEXT)[1]
    return str(text) if isinstance(text, str | int | float) else ""


def _speaker(part: Any) -> str:
    speaker = _found(part, SPEAKER)[1]
    return str(speaker) if isinstance(speaker, str | int) and speaker != "UU" else ""  # Speechmatics' unknown
