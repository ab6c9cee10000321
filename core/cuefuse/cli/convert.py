"""cuefuse convert"""

import glob
import logging
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.printing import print_result
from cuefuse.io.exchange.names import LABELS_MARK, RESULT_MARK
from cuefuse.io.exchange.reading import content_of, has_reader, is_transcript, read_labels, read_transcript
from cuefuse.io.exchange.times import MAX_SECONDS, typed_seconds
from cuefuse.io.exchange.writing import render
from cuefuse.io.media.file import Media
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.io.recordings.stems import by_stem
from cuefuse.model.describing import RecordSource, described_labels
from cuefuse.plugin.registry import Registry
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
    plugins, encoding, writer = shared.registry, shared.encoding, shared.writer(output)
    recording = _recording_of(path, media, shared) if writer else None
    read = [media or path, *(recording.files if recording else ()), *(shared.plugin or ()), *(shared.catalogue or ())]
    outputs = Outputs("convert", [path], also_read=read, overwrite=shared.overwrite)
    if output:
        outputs.check(output)
    as_labels = labels or path.stem.lower().endswith(LABELS_MARK)
    info = _recording(media, duration)
    reading: dict[str, Any] = {"registry": plugins, "encoding": encoding, "media": info, "frame_rate": frame_rate}
    result: Segments | Track
    content = content_of(path, registry=plugins)
    if content == "transcript" and not as_labels:
        result = read_transcript(path, **reading)
    else:
        result = read_labels(path, **reading)
        if not has_reader(path, registry=plugins):
            media, info = media or path, info if media else _recording(path, duration)
            if not result:
                raise CuefuseError(f"{path}: has no chapters inside. `cuefuse segment` finds some.")
        result.meta = (
            {"recording": path.stem.removesuffix(f".{LABELS_MARK}")} | result.meta | _facts(media, info, frame_rate)
        )
        result = result.closed_at(result.meta["duration"]) if "duration" in result.meta else result
        if recording:
            result = described_labels(result, recording, partial(_model_for, recording, plugins), plugins)
    if not len(result):
        if content == "transcript":
            raise CuefuseError(f"{path}: is empty: it holds no cue with any words.")
        log.warning("%s: holds no labels.", path)
    if writer:
        outputs.write(output, render(result, writer))
    else:
        print_result(result)


def _recording_of(labels: Path, media: Path | None, shared: options.Shared) -> Recording | None:
    """What the labels are of: the media that was named or that holds them, or the recording beside them."""
    with suppress(CuefuseError):
        if media or not has_reader(labels, registry=shared.registry):
            return replace(shared.recording(media or labels), labels=None)
        stem = re.sub(rf"(?i)(\.({LABELS_MARK}|{RESULT_MARK})(\.[^.]+)?)?\.[^.]+$", "", labels.name)
        beside = (file for file in labels.parent.glob(f"{glob.escape(stem)}.*") if file != labels and file.is_file())
        files = by_stem(beside, partial(is_transcript, registry=shared.registry))[stem]
        for file in (*files.media, *files.transcripts) if stem != labels.stem else ():
            return replace(shared.recording(file), labels=None)
    return None


def _model_for(recording: Recording, registry: Registry) -> RecordSource:
    from cuefuse.model.segmenter import Segmenter  # only for a writer that reads records

    return Segmenter(registry=registry).model_for(recording)


def _recording(media: Path | None, duration: str | None) -> MediaInfo | None:
    info = Media(media).probe() if media else None
    if not duration:
        return info
    seconds = typed_seconds(duration) or 0
    if not 0 < seconds <= MAX_SECONDS:
        raise CuefuseError(f"--duration {duration}: write it in seconds or as 1:02:03.")
    return replace(info, duration=seconds) if info else MediaInfo(duration=seconds)


def _facts(media: Path | None, info: MediaInfo | None, frame_rate: float | None) -> dict[str, Any]:
    facts: dict[str, Any] = {"media": media and str(media.absolute())}
    if info:
        facts |= {"duration": info.duration, "frame_rate": info.frame_rate, "timecode": info.timecode}
        facts["mute"] = media and not info.has_sound
    if not media:
        facts["frame_rate"] = frame_rate
    return {name: fact for name, fact in facts.items() if fact}
