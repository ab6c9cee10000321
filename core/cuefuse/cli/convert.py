"""cuefuse convert"""

import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import cuefuse
from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.printing import print_result
from cuefuse.io.exchange.names import LABELS_MARK, RESULT_MARK
from cuefuse.io.exchange.reading import (
    content_of,
    has_reader,
    read_labels,
    read_transcript,
    refuse_documents,
)
from cuefuse.io.exchange.times import MAX_SECONDS, typed_seconds
from cuefuse.io.exchange.writing import render
from cuefuse.io.media.file import Media
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.finding import files_of_stem
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.describing import described_labels
from cuefuse.plugin.streams import MediaInfo
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track

log = logging.getLogger(__name__)


@options.taking(*options.FORMAT, "encoding", "name_pattern")
def convert(
    shared: options.Shared,
    path: Annotated[Path, Argument(metavar="IN", help="Labels, a transcript, or media with chapters inside.")],
    output: options.Output = None,
    labels: Annotated[bool, Option("--labels", help="Read WebVTT or SubRip cues as chapters, not speech.")] = False,
    duration: Annotated[str | None, Option(help="The recording's length, for labels that give starts only.")] = None,
    media: Annotated[Path | None, Option(help="The recording, for its length, frame rate and timecode.")] = None,
    frame_rate: Annotated[float | None, Option(help="Frames a second, for timecodes such as 00:01:02:12.")] = None,
) -> None:
    """Write labels or a transcript in another format. Without -f, the name after -o tells which."""
    plugins, writer = shared.registry, shared.writer(output)
    if is_media := not has_reader(path, registry=plugins):
        refuse_documents(path)
        media = media or path
    recording = _recording_of(path, media, shared) if writer else None
    read = [media or path, *(recording.files if recording else ()), *(shared.plugin or ()), *(shared.catalogue or ())]
    outputs = Outputs("convert", [path], also_read=read, overwrite=shared.overwrite)
    if output:
        outputs.check(output)
    info, content = _media_info(media, duration), content_of(path, registry=plugins)
    reading: dict[str, Any] = {
        "registry": plugins,
        "encoding": shared.encoding,
        "media": info,
        "frame_rate": frame_rate,
    }
    result: Segments | Track
    if content == "transcript" and not (labels or path.stem.lower().endswith(LABELS_MARK)):
        result = read_transcript(path, **reading)
    else:
        result = read_labels(path, **reading)
        name = path.stem.removesuffix(f".{LABELS_MARK}")
        result.meta = {"recording": name} | result.meta | _facts(media, info, frame_rate)
        result = result.closed_at(result.meta["duration"]) if "duration" in result.meta else result
        if recording:
            result = described_labels(
                result, recording, lambda: cuefuse.Segmenter(registry=plugins).model_for(recording), plugins
            )
    if not len(result):
        if is_media:
            raise CuefuseError(f"{path}: has no chapters inside. `cuefuse segment` finds some.")
        if content == "transcript":
            raise CuefuseError(f"{path}: is empty: it holds no cue with any words.")
        log.warning("%s: holds no labels.", path)
    if writer:
        outputs.write(output, render(result, writer))
    else:
        print_result(result)


def _recording_of(labels: Path, media: Path | None, shared: options.Shared) -> Recording | None:
    """What the labels are of: the media that was named or that holds them, or the recording beside them."""
    stem = re.sub(rf"(?i)(\.({LABELS_MARK}|{RESULT_MARK})(\.[^.]+)?)?\.[^.]+$", "", labels.name)
    if not media and stem != labels.stem:
        files = files_of_stem(labels.parent, stem, shared.registry)
        media = next((file for file in (*files.media, *files.transcripts) if file != labels), None)
    return replace(shared.recording(media), labels=None) if media else None


def _media_info(media: Path | None, duration: str | None) -> MediaInfo | None:
    info = Media(media).probe() if media else None
    if not duration:
        return info
    seconds = typed_seconds(duration) or 0
    if not 0 < seconds <= MAX_SECONDS:
        raise CuefuseError(f"--duration {duration}: write it in seconds or as 1:02:03.")
    return replace(info, duration=seconds) if info else MediaInfo(duration=seconds)


def _facts(media: Path | None, info: MediaInfo | None, frame_rate: float | None) -> dict[str, Any]:
    facts: dict[str, Any] = {"media": media and str(media.absolute()), "duration": info and info.duration}
    if media and info:
        facts |= {"frame_rate": info.frame_rate, "timecode": info.timecode, "mute": not info.has_sound}
    else:
        facts["frame_rate"] = frame_rate
    return {name: fact for name, fact in facts.items() if fact}
