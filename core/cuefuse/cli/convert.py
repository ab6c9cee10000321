"""cuefuse convert"""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.printing import print_result
from cuefuse.io.exchange.names import LABELS_MARK
from cuefuse.io.exchange.reading import content_of, has_reader, read_labels, read_transcript
from cuefuse.io.exchange.times import MAX_SECONDS, typed_seconds
from cuefuse.io.exchange.writing import format_of, render, write
from cuefuse.io.media.file import Media
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track


def convert(
    path: Annotated[Path, Argument(metavar="IN", help="Labels, a transcript, or media with chapters inside.")],
    format: options.Format = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    labels: Annotated[bool, Option("--labels", help="Read WebVTT or SubRip cues as chapters, not speech.")] = False,
    duration: Annotated[str | None, Option(help="The recording's length, for labels that give starts only.")] = None,
    media: Annotated[Path | None, Option(help="The recording, for its length, frame rate and timecode.")] = None,
    encoding: options.Encoding = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
) -> None:
    """Write labels or a transcript in another format. Without -f, the name after -o tells which."""
    plugins = options.registry_of(plugin, registry)
    format = format or (format_of(output, registry=plugins) if output else None)
    as_labels = labels or path.stem.lower().endswith(LABELS_MARK)
    result: Segments | Track
    if content_of(path, registry=plugins) == "transcript" and not as_labels:
        result = read_transcript(path, registry=plugins, encoding=encoding)
    else:
        result = read_labels(path, registry=plugins, encoding=encoding)
        if not has_reader(path, registry=plugins):
            media = media or path
            if not result:
                raise CuefuseError(f"{path}: has no chapters inside. `cuefuse segment` finds some.")
        result.meta = {"recording": path.stem.removesuffix(f".{LABELS_MARK}")} | result.meta | _facts(media, duration)
        result = result.closed_at(result.meta["duration"]) if "duration" in result.meta else result
    if output:
        write(result, output, format=format, registry=plugins, inputs=[path, media or path])
    elif format:
        sys.stdout.write(render(result, format, registry=plugins))
    else:
        print_result(result)


def _facts(media: Path | None, duration: str | None) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    if media:
        info = Media(media).probe()
        facts = {"media": str(media.absolute()), "duration": info.duration}
        facts |= {"frame_rate": info.frame_rate, "timecode": info.timecode}
    if duration:
        facts["duration"] = typed_seconds(duration)
        if not 0 < (facts["duration"] or 0) <= MAX_SECONDS:
            raise CuefuseError(f"--duration {duration}: write it in seconds or as 1:02:03.")
    return {name: fact for name, fact in facts.items() if fact}
