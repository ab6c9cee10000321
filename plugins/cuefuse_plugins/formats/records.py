"""What writers share: the facts of a recording, and its stories as text."""

import json
import mimetypes
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cuefuse import STORY, Segments, Sentence, Story, headings
from cuefuse.toolkit.tokens import SENTENCE_END, space_between

Json = dict[str, Any]

PARAGRAPH, PAUSE = 500, 2.5
"""A paragraph ends at a full stop after so many letters, or before a pause of so many seconds."""
_MEDIA_TYPES = {
    ".ts": "video/mp2t",
    ".m2ts": "video/mp2t",
    ".mts": "video/mp2t",
    ".mkv": "video/x-matroska",
    ".mka": "audio/x-matroska",
    ".m4a": "audio/mp4",
    ".m4b": "audio/mp4",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".mxf": "application/mxf",
}
"""Those that Python does not know, or takes for something else."""


def title_of(story: Story) -> str:
    untitled = f"Chapter {story.number + 1}" if story.label == STORY else story.label.capitalize()
    return headings.one_line(story.title) or untitled or "Untitled"


def recording_id(segments: Segments) -> str:
    return str(segments.meta.get("recording") or "recording")


def recording_title(segments: Segments) -> str:
    """The programme and its day, or else the recording's id."""
    _, programme, aired = segments.broadcast
    return headings.one_line(f"{programme}, {aired:%Y-%m-%d}" if programme and aired else recording_id(segments))


def length_of(segments: Segments) -> float:
    stated = segments.meta.get("duration") or segments.describer.duration() or 0
    return float(max([stated, *(segment.end for segment in segments)]))


def media_of(segments: Segments) -> Path | None:
    return Path(media).absolute() if (media := segments.describer.media or segments.meta.get("media")) else None


def media_type(media: Path) -> str:
    """Python's own table alone is used, so that every machine writes the same."""
    suffix = media.suffix.lower()
    return _MEDIA_TYPES.get(suffix) or mimetypes.MimeTypes().types_map[True].get(suffix, "application/octet-stream")


def has_picture(segments: Segments) -> bool:
    if segments.describer.has_recording:
        return segments.describer.picture_size() is not None
    return bool(segments.meta.get("frame_rate"))


def paragraphs(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Each has one speaker."""
    if not sentences:
        return
    paragraph = sentences[0]
    for sentence in sentences[1:]:
        is_long = len(paragraph.text) >= (PARAGRAPH if SENTENCE_END.search(paragraph.text) else 2 * PARAGRAPH)
        has_paused = sentence.start - paragraph.end >= PAUSE and SENTENCE_END.search(paragraph.text)
        if sentence.speaker != paragraph.speaker or is_long or has_paused:
            yield paragraph
            paragraph = sentence
        else:
            text = paragraph.text + space_between(paragraph.text, sentence.text) + sentence.text
            paragraph = paragraph._replace(end=max(paragraph.end, sentence.end), text=text)
    yield paragraph


def spoken(paragraph: Sentence) -> str:
    return f"{paragraph.speaker}: {paragraph.text}" if paragraph.speaker else paragraph.text


def transcript_text(story: Story) -> str:
    return "\n".join(map(spoken, paragraphs(story.transcript)))


def json_text(document: Json) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False, default=str) + "\n"
