"""JSON: our own results, Podcasting 2.0 chapters, and the transcripts of Whisper and its relatives."""

import math
import re
from typing import Annotated, Any, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cuefuse import (
    Content,
    CuefuseError,
    Reader,
    Segment,
    Segments,
    Text,
    headings,
    times,
)
from cuefuse_plugins.formats.cues import Row, text_of

_SPEECH = re.compile(r'"(?:segments|transcription|words)"\s*:\s*\[\s*\{[^\[\]]{0,500}?"(?:text|body|word|words)"\s*:')
_OPENS_WITH_ALL_TEXT = re.compile(r'\s*\{\s*"text"\s*:\s*"(?:[^"\\]|\\.)*+(?:\\?\Z|"\s*,\s*"segments")')
_LABELS = re.compile(r'"(?:segments|chapters)"\s*:\s*\[|\A\s*\[')

Seconds = Annotated[float, BeforeValidator(lambda time: _clock_or_as_is(time))]


Document = TypeVar("Document", bound=BaseModel)


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


class _Chapter(_Part):
    # ffprobe gives both start_time, in seconds, and start, in units of its own.
    start: Seconds = Field(validation_alias=AliasChoices("start_time", "startTime", "start"))
    end: Seconds | None = Field(None, validation_alias=AliasChoices("end_time", "endTime", "end"))
    label: str | None = None
    title: str | None = Field(None, validation_alias=AliasChoices("title", "text", "name", AliasPath("tags", "title")))
    confidence: float | None = None
    label_confidence: float | None = None
    checked: bool | None = None
    start_checked: bool = False
    dismissed: list[Seconds] = []
    toc: bool = True


class _Labels(_Part):
    chapters: list[_Chapter] = Field(validation_alias=AliasChoices("segments", "chapters"))
    recording: str | None = None
    media: str | None = None
    duration: float | None = Field(None, ge=0, le=1e7)
    frame_rate: float | None = Field(None, gt=0, le=1000)
    timecode: str | None = None
    model: Any = None
    settings: Any = None


class _Speech(_Part):
    start: Seconds | None = Field(
        None, validation_alias=AliasChoices("start", "startTime", AliasPath("timestamps", "from"))
    )
    end: Seconds | None = Field(None, validation_alias=AliasChoices("end", "endTime", AliasPath("timestamps", "to")))
    text: str = Field("", validation_alias=AliasChoices("text", "word", "body"))
    speaker: str | None = None
    words: "list[_Speech] | None" = None


class _Transcript(_Part):
    segments: list[_Speech] | None = Field(None, validation_alias=AliasChoices("segments", "transcription"))
    words: list[_Speech] | None = None
    language: str | None = None


class JsonReader(Reader):
    """Our own JSON, Podcasting 2.0 chapters and transcripts, and Whisper's transcripts with their word times."""

    name = "json"
    suffixes = (".json",)

    def content(self, text: str) -> Content | None:
        if _OPENS_WITH_ALL_TEXT.match(text) or _SPEECH.search(text):
            return "transcript"
        return "labels" if _LABELS.search(text) else None

    def labels(self, text: str) -> Segments:
        document = _validated(_Labels, f'{{"segments": {text}}}' if text.lstrip().startswith("[") else text)
        segments = [
            Segment(
                c.start,
                math.inf if c.end is None else c.end,
                c.label or "",
                c.title or "",
                c.confidence,
                checked=c.checked,
                label_confidence=c.label_confidence,
                start_checked=c.start_checked,
                dismissed=c.dismissed,
            )
            for c in document.chapters
            if c.toc  # the others only change a podcast's picture
        ]
        return Segments(
            headings.from_headings(segments), meta=document.model_dump(exclude={"chapters"}, exclude_none=True)
        )

    def transcript(self, text: str) -> Text:
        document = _validated(_Transcript, text)
        if not document.words and document.segments is None:
            raise CuefuseError("it holds no transcript: there are neither segments nor words.")
        parts = document.words or document.segments or []
        if parts and all(part.start is None for part in parts):
            raise CuefuseError("its transcript has no times.")
        return text_of(_rows(parts, _Speech(start=0)), language=document.language)


def _rows(parts: list[_Speech], whole: _Speech) -> list[Row]:
    """Aligners leave some words, numbers above all, without times: such a word goes where the last one ended."""
    rows: list[Row] = []
    for part in parts:
        start = part.start if part.start is not None else rows[-1][1] if rows else whole.start or 0.0
        speaker = part.speaker or whole.speaker or ""
        if any(word.start is not None for word in part.words or []):
            rows += _rows(part.words or [], _Speech(start=start, speaker=speaker))
        else:
            rows.append((start, start if part.end is None else part.end, part.text, speaker))
    return rows


def _clock_or_as_is(time: Any) -> Any:
    seconds = times.clock_seconds(time) if isinstance(time, str) else None
    return time if seconds is None else seconds


def _validated(model: type[Document], text: str) -> Document:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise CuefuseError(f"{place}: {first['msg']}." if place else f"{first['msg']}.") from error
