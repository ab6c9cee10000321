"""A IIIF Presentation 3 manifest."""

import html
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import PurePosixPath
from urllib.parse import quote

from pydantic import Field, HttpUrl

from cuefuse import CuefuseError, Segments, Story, Writer, times
from cuefuse_plugins.formats import records
from cuefuse_plugins.formats.records import Json


class IiifWriter(Writer):
    """A IIIF Presentation 3 manifest: one canvas, with a range for each story."""

    name = "iiif"
    suffix = ".iiif.json"
    base: HttpUrl = Field(
        HttpUrl("http://localhost:8000/"), description="The address of the folder in which the manifests are served."
    )
    media: HttpUrl | None = Field(None, description="The address of the folder of recordings, if it is another.")
    transcript: bool = Field(True, description="Add the transcript, as annotations of the canvas.")

    def segments(self, segments: Segments) -> str:
        if not records.length_of(segments):
            raise CuefuseError("a IIIF manifest needs the recording's length. Give it, as in --duration 1:02:03.")
        home = _address(self.base, records.recording_id(segments))
        channel, programme, aired = segments.broadcast
        facts = {"Channel": [channel], "Programme": [programme], "Aired": [aired.isoformat()] if aired else []}
        manifest = {
            "@context": "http://iiif.io/api/presentation/3/context.json",
            "id": home + self.suffix,
            "type": "Manifest",
            "label": {"none": [records.recording_title(segments)]},
            "metadata": _metadata(facts),
            # It must state its zone.
            "navDate": isinstance(aired, datetime) and aired.tzinfo and f"{aired.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "items": [self._canvas(segments, home)],
            "structures": [_range(story, home) for story in segments.stories],
        }
        return records.json_text(_given(manifest))

    def _canvas(self, segments: Segments, home: str) -> Json:
        extent: Json = {"duration": round(records.length_of(segments), 3)}
        extent |= dict(zip(("width", "height"), segments.describer.picture_size() or (), strict=False))
        canvas, painted = f"{home}/canvas", []
        if media := records.media_of(segments):
            path = PurePosixPath(records.recording_id(segments)).parent / media.name
            body = {
                "id": _address(self.media or self.base, str(path)),
                "type": "Video" if records.has_picture(segments) else "Sound",
                "format": records.media_type(media),
            }
            painted.append(_annotation(f"{home}/media/1", "painting", body | extent, canvas))
        paragraphs = [p for story in segments.stories if self.transcript for p in records.paragraphs(story.transcript)]
        said = [
            _annotation(
                f"{home}/transcript/{number}",
                "supplementing",
                {"type": "TextualBody", "format": "text/plain", "value": records.spoken(paragraph)},
                _stretch(home, paragraph.start, paragraph.end),
            )
            for number, paragraph in enumerate(paragraphs, 1)
        ]
        items, annotations = [_page(f"{home}/media", painted)], said and [_page(f"{home}/transcript", said)]
        return _given({"id": canvas, "type": "Canvas", **extent, "items": items, "annotations": annotations})


def _range(story: Story, home: str) -> Json:
    facts = {
        "Label": [story.label],
        "Key terms": story.terms,
        "People": story.people,
        "Places": story.places,
        "Organisations": story.organisations,
        "Key frame": [times.timestamp(story.key_frame.time)] if story.key_frame else [],
        "Checked by a person": ["yes" if story.checked else "no"],
    }
    return _given(
        {
            "id": f"{home}/range/{story.number + 1}",
            "type": "Range",
            "label": {"none": [records.title_of(story)]},
            "summary": story.summary and _texts([story.summary]),
            "metadata": _metadata(facts),
            "items": [{"id": _stretch(home, story.start, story.end), "type": "Canvas"}],
        }
    )


def _address(folder: HttpUrl, path: str) -> str:
    return f"{str(folder).rstrip('/')}/{quote(path, errors='surrogateescape')}"


def _stretch(home: str, start: float, end: float) -> str:
    """A media fragment must end after it starts."""
    return f"{home}/canvas#t={times.seconds_text(start)},{times.seconds_text(max(end, start + 0.001))}"


def _annotation(id: str, motivation: str, body: Json, target: str) -> Json:
    return {"id": id, "type": "Annotation", "motivation": motivation, "body": body, "target": target}


def _page(id: str, annotations: list[Json]) -> Json:
    return {"id": id, "type": "AnnotationPage", "items": annotations}


def _metadata(facts: Mapping[str, Sequence[str]]) -> list[Json]:
    return [{"label": {"en": [name]}, "value": _texts(values)} for name, values in facts.items() if any(values)]


def _texts(values: Sequence[str]) -> Json:
    """Viewers read a value with angle brackets as HTML."""
    return {"none": [f"<span>{html.escape(value)}</span>" if "<" in value else value for value in values]}


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}
