"""Results as JSON: our own, and Podcasting 2.0 chapters."""

import base64
import math
from typing import Any

import numpy as np
from pydantic import Field

from cuefuse import Floats, Segments, Series, Story, Text, Track, Writer, __version__, headings
from cuefuse_plugins.formats.records import json_text


class JsonWriter(Writer):
    """Each story's whole record, with the model and settings that made them; or a track's rows."""

    name = "json"
    suffix = ".segments.json"
    open_ended = True
    records: bool = Field(True, description="Give each segment its summary, transcript, terms, names and key frame.")

    def segments(self, segments: Segments) -> str:
        rows = [
            {
                "start": round(s.start, 3),
                "end": round(s.end, 3) if math.isfinite(s.end) else None,
                "label": s.label,
                "title": s.title,
                "confidence": None if s.confidence is None else round(s.confidence, 3),
                "label_confidence": None if s.label_confidence is None else round(s.label_confidence, 3),
                **({} if s.checked is None else {"checked": s.checked}),
                **({"start_checked": True} if s.start_checked else {}),
                **({"dismissed": list(s.dismissed)} if s.dismissed else {}),
            }
            for s in segments
        ]
        facts = {name: fact for name, fact in segments.meta.items() if name != "source"}
        if self.records and segments.describer.has_recording:
            channel, programme, aired = segments.broadcast
            rows = [row | _record(story) for row, story in zip(rows, segments.stories, strict=True)]
            facts |= {"channel": channel or None, "programme": programme or None, "aired": aired and aired.isoformat()}
            facts |= {"failed": failed} if (failed := segments.describer.failed) else {}
        return json_text({"cuefuse": __version__, **facts, "segments": rows})

    def track(self, track: Track) -> str:
        state = track.to_state()
        columns = {"start": track.starts.round(3).tolist(), "end": track.stops.round(3).tolist()}
        if isinstance(track, Text):
            columns |= {"text": track.texts, "speaker": track.speakers}
            columns |= {"label": track.labels} if any(track.labels) else {}
        elif isinstance(track, Series):
            columns["values"] = [dict(zip(track.columns, row, strict=True)) for row in _with_nulls(track.values)]
        else:
            columns |= {"label": state["labels"], "value": _with_nulls(state["values"])}
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        examined = {} if track.examined is None else {"examined": track.examined.round(3).tolist()}
        return json_text({"cuefuse": __version__, **track.meta, **examined, "segments": rows})


class PodcastWriter(Writer):
    """Podcasting 2.0 JSON chapters."""

    name = "podcast"
    suffix = ".podcast.json"
    open_ended = True

    def segments(self, segments: Segments) -> str:
        chapters = [
            {"startTime": round(s.start, 3)}
            | ({"endTime": round(s.end, 3)} if math.isfinite(s.end) else {})
            | {"title": headings.heading(s), "label": s.label}
            for s in segments
        ]
        return json_text({"version": "1.2.0", "chapters": chapters})


def _record(story: Story) -> dict[str, Any]:
    frame = story.key_frame
    return {
        "checked": story.checked,
        "summary": story.summary,
        "terms": list(story.terms),
        "people": story.people,
        "places": story.places,
        "organisations": story.organisations,
        "transcript": [s._asdict() | {"start": round(s.start, 3), "end": round(s.end, 3)} for s in story.transcript],
        "key_frame": frame
        and {"time": frame.time, "image": f"data:image/jpeg;base64,{base64.b64encode(frame.jpeg).decode()}"},
    }


def _with_nulls(values: Floats) -> Any:
    """By way of text, so that a float32 keeps its few digits."""
    numbers = values.astype(str).astype(float).astype(object)
    numbers[~np.isfinite(values)] = None
    return numbers.tolist()
