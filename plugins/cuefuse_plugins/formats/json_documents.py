"""JSON: our own results, the chapters of other tools, and whether a file is a transcript instead."""

import math
import re
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from cuefuse import Content, CuefuseError, Reader, Segment, Segments, Text, headings, times
from cuefuse_plugins.formats.json_transcripts import are_spoken, counts_milliseconds, parts_of, transcript_in

OPENING = 2**18

_SPEECH = re.compile(r'"(?:segments|transcription|words)"\s*:\s*\[\s*\{[^\[\]]{0,500}?"(?:text|body|word|words)"\s*:')
_CUT_OFF_IN_ALL_TEXT = re.compile(r'"(?:text|transcript)"\s*:\s*"(?:[^"\\]|\\.){10000}')
_LABELS = re.compile(r'"(?:segments|chapters)"\s*:\s*\[|\A\s*\[')

Seconds = Annotated[float, BeforeValidator(lambda time: _clock_or_as_is(time))]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)


class _Chapter(_Part):
    # ffprobe gives both start_time, in seconds, and start, in units of its own.
    start: Seconds = Field(validation_alias=AliasChoices("start_time", "startTime", "start", AliasPath("segment", 0)))
    end: Seconds | None = Field(
        None, validation_alias=AliasChoices("end_time", "endTime", "end", AliasPath("segment", 1))
    )
    label: str | None = None
    title: str | None = Field(
        None, validation_alias=AliasChoices("title", "headline", "text", "name", AliasPath("tags", "title"), "category")
    )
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
    mute: bool | None = None
    model: Any = None
    settings: Any = None


class JsonReader(Reader):
    """Our own JSON, other tools' chapters, and the transcripts of Whisper and of speech services, with word times."""

    name = "json"
    suffixes = (".json", ".json3")

    def decode(self, data: bytes, encoding: str | None) -> str:
        # whisper.cpp always writes UTF-8, but its lists of tokens split characters in two.
        is_whisper_cpp = b'"systeminfo"' in data[:200] or (b'"transcription"' in data[:4000] and b'"tokens"' in data)
        return super().decode(data.decode(errors="replace").encode() if is_whisper_cpp else data, encoding)

    def content(self, text: str) -> Content | None:
        opening = text[:OPENING]
        try:
            document = from_json(opening, allow_partial=True)
            is_speech = are_spoken(document) if parts_of(document) else _CUT_OFF_IN_ALL_TEXT.search(opening)
        except CuefuseError:  # a bad time, which reading it will name
            is_speech = '"title"' not in opening and re.search(r'"(?:text|body|word|content|utf8)"', opening)
        except ValueError:
            is_speech = _SPEECH.search(opening)
        return "transcript" if is_speech else "labels" if _LABELS.search(text) else None

    def labels(self, text: str) -> Segments:
        parsed = _parsed(text)
        document = _validated({"segments": parsed} if isinstance(parsed, list) else parsed)
        unit = 1000 if counts_milliseconds(parsed) else 1
        # A model's result that is given as labels is trusted, as it is in the formats that have no `checked`.
        is_proposal = document.model and not any(c.checked or c.start_checked for c in document.chapters)
        as_they_are = {"confidence", "label_confidence", "start_checked", "dismissed", *["checked"] * (not is_proposal)}
        segments = []
        for c in (
            chapter for chapter in document.chapters if chapter.toc
        ):  # the others only change a podcast's picture
            span = c.start / unit, math.inf if c.end is None else c.end / unit
            segments.append(Segment(*span, c.label or "", c.title or "", **c.model_dump(include=as_they_are)))
        meta = document.model_dump(exclude={"chapters"}, exclude_none=True)
        return Segments(headings.from_headings(segments), meta=meta)

    def transcript(self, text: str) -> Text:
        return transcript_in(_parsed(text))


def _parsed(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        raise CuefuseError(f"not valid JSON: {error}.") from error


def _clock_or_as_is(time: Any) -> Any:
    seconds = times.clock_seconds(time) if isinstance(time, str) else None
    return time if seconds is None else seconds


def _validated(document: Any) -> _Labels:
    if not isinstance(document, dict) or not {"segments", "chapters"} & document.keys():
        raise CuefuseError("it holds no labels: there is no list of segments or chapters.")
    try:
        return _Labels.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise CuefuseError(f"{place}: {first['msg']}.") from error
