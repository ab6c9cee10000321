"""MMIF, the interchange format of the CLAMS tools for audiovisual archives."""

from collections.abc import Iterator
from typing import Any

from cuefuse import Segments, Story, Writer, __version__, times
from cuefuse_plugins.formats import records
from cuefuse_plugins.formats.records import Json

SPECIFICATION = "http://mmif.clams.ai/1.2.0"
VERSIONS = {"TimeFrame": 6, "TimePoint": 5, "Alignment": 1, "VideoDocument": 2, "AudioDocument": 2, "TextDocument": 2}
RECORDING, VIEW = "d1", "v1"


class MmifWriter(Writer):
    """MMIF: a time frame for each story, aligned with its transcript, and a time point for its key frame."""

    name = "mmif"
    suffix = ".mmif"

    def segments(self, segments: Segments) -> str:
        annotations = [annotation for story in segments.stories for annotation in _annotations(story)]
        timed = {"document": RECORDING, "timeUnit": "milliseconds"}
        contains: Json = {_type("TimeFrame"): timed | {"labelset": sorted({segment.label for segment in segments})}}
        for kind, shared in {"TimePoint": timed, "TextDocument": {}, "Alignment": {}}.items():
            if any(annotation["@type"] == _type(kind) for annotation in annotations):
                contains[_type(kind)] = shared
        view = {"app": f"urn:cuefuse:{__version__}", "contains": contains}
        document = {
            "metadata": {"mmif": SPECIFICATION},
            "documents": [_recording(segments)],
            "views": [{"id": VIEW, "metadata": view, "annotations": annotations}],
        }
        return records.json_text(document)


def _recording(segments: Segments) -> Json:
    channel, programme, aired = segments.broadcast
    facts = {"channel": channel, "programme": programme, "aired": aired and aired.isoformat()}
    if media := records.media_of(segments):
        facts |= {"mime": records.media_type(media), "location": media.as_uri()}
    kind = "VideoDocument" if records.has_picture(segments) else "AudioDocument"
    return _annotation(kind, RECORDING, name=records.recording_id(segments), **facts)


def _annotations(story: Story) -> Iterator[Json]:
    frame, point, text, link = (f"{VIEW}:{prefix}_{story.number + 1}" for prefix in ("tf", "tp", "td", "al"))
    yield _annotation(
        "TimeFrame",
        frame,
        start=times.milliseconds(story.start),
        end=times.milliseconds(story.end),
        label=story.label,
        title=story.title,
        summary=story.summary,
        terms=list(story.terms),
        people=list(story.people),
        places=list(story.places),
        organisations=list(story.organisations),
        checked=story.checked,
        representatives=[point] if story.key_frame else [],
    )
    if story.key_frame:
        yield _annotation("TimePoint", point, timePoint=times.milliseconds(story.key_frame.time))
    if said := records.transcript_text(story):
        yield _annotation("TextDocument", text, text={"@value": said})
        yield _annotation("Alignment", link, source=frame, target=text)


def _type(name: str) -> str:
    return f"http://clams.ai/vocabulary/type/{name}/v{VERSIONS[name]}"


def _annotation(kind: str, id: str, **properties: Any) -> Json:
    given = {name: value for name, value in properties.items() if value not in (None, "", [])}
    return {"@type": _type(kind), "properties": {"id": id, **given}}
