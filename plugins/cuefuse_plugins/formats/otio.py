"""OpenTimelineIO, by which segments reach a video editor as clips."""

import math
from itertools import product
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from cuefuse import CuefuseError, Reader, Segment, Segments, Writer, headings, import_extra, times
from cuefuse_plugins.formats.records import length_of
from cuefuse_plugins.formats.tiers import without_overlaps

WITHOUT_FRAMES = 1000.0
"""The rate for a recording whose frame rate is not known: times are then milliseconds."""


class OtioReader(Reader):
    """The clips of an OpenTimelineIO timeline or, where it is all one clip, its markers."""

    name = "otio"
    suffixes = (".otio",)
    extra = "otio"

    def labels(self, text: str) -> Segments:
        otio = import_extra("opentimelineio", extra="otio")
        try:
            from_json(text)  # refuses deep nesting, on which the library's own parser would overflow the stack
            segments = _segments(otio.core.deserialize_json_from_string(text))
        except Exception as error:  # the library raises many kinds
            raise CuefuseError(f"not an OpenTimelineIO timeline: {str(error)[:200]}") from error
        return Segments(headings.from_headings(segments))


class OtioWriter(Writer):
    """A timeline with a clip of picture and sound for each segment, on whole frames and at the source's timecode."""

    name = "otio"
    suffix = ".otio"
    extra = "otio"

    def segments(self, segments: Segments) -> str:
        otio = import_extra("opentimelineio", extra="otio")
        meta = segments.meta
        rate = float(meta.get("frame_rate") or WITHOUT_FRAMES)
        origin = times.timecode_frames(meta.get("timecode") or "", round(rate)) or 0

        def frames(start: int, end: int) -> Any:
            time = otio.opentime.RationalTime
            return otio.opentime.TimeRange(time(start, rate), time(end - start, rate))

        whole, media = frames(origin, origin + round(length_of(segments) * rate)), meta.get("media")
        timeline = otio.schema.Timeline(str(meta.get("recording", "")), global_start_time=whole.start_time)
        kinds = ["Video"] if not media or meta.get("frame_rate") else []
        kinds += ["Audio"] if media and not meta.get("mute") else []
        for kind, tier in product(kinds, without_overlaps(segments)):
            track, reached = otio.schema.Track("Segments", kind=kind), 0
            for segment in tier:
                start, end = round(segment.start * rate), round(segment.end * rate)
                if start > reached:
                    track.append(otio.schema.Gap(source_range=frames(0, start - reached)))
                source = otio.schema.MissingReference(available_range=whole)
                if media:
                    source = otio.schema.ExternalReference(Path(media).absolute().as_uri(), whole)
                shown, facts = frames(origin + start, origin + end), {"cuefuse": {"label": segment.label}}
                track.append(otio.schema.Clip(headings.heading(segment), source, shown, facts))
                reached = end
            timeline.tracks.append(track)
        return f"{otio.core.serialize_json_to_string(timeline)}\n"


def _segments(timeline: Any) -> list[Segment]:
    clips, markers = [], [(marker, 0.0) for marker in timeline.tracks.markers]
    for track in timeline.video_tracks() or timeline.audio_tracks():
        markers += [(marker, 0.0) for marker in track.markers]
        for item, place in track.range_of_all_children().items():
            if item.schema_name() == "Clip":
                start, label = place.start_time.to_seconds(), item.metadata.get("cuefuse", {}).get("label", "")
                clips.append(Segment(start, round(place.end_time_exclusive().to_seconds(), 9), str(label), item.name))
                shift = start - item.trimmed_range().start_time.to_seconds()
                markers += [(marker, shift) for marker in item.markers]
    if len(clips) > 1 or not markers:
        return clips
    starts = [(marker.marked_range.start_time.to_seconds() + shift, marker.name) for marker, shift in markers]
    return [Segment(start, math.inf, "", name) for start, name in starts]
