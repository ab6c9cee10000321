"""cuefuse convert"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.printing import print_result
from cuefuse.io.exchange.names import LABELS_MARK
from cuefuse.io.exchange.reading import content_of, has_reader, read_labels, read_transcript
from cuefuse.io.exchange.times import MAX_SECONDS, typed_seconds
from cuefuse.io.exchange.writing import render
from cuefuse.io.media.file import Media
from cuefuse.io.outputs import Outputs
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track


@options.taking(*options.FORMAT, "encoding")
def convert(
    shared: options.Shared,
    path: Annotated[Path, Argument(metavar="IN", help="Labels, a transcript, or media with chapters inside.")],
    output: options.Output = None,
    labels: Annotated[bool, Option("--labels", help="Read WebVTT or SubRip cues as chapters, not speech.")] = False,
    duration: Annotated[str | None, Option(help="The recording's length, for labels that give starts only.")] = None,
    media: Annotated[Path | None, Option(help="The recording, for its length, frame rate and timecode.")] = None,
) -> None:
    """Write labels or a transcript in another format. Without -f, the name after -o tells which."""
    plugins, encoding, writer = shared.registry, shared.encoding, shared.writer(output)
    read = [media or path, *(shared.plugin or ()), *(shared.catalogue or ())]
    outputs = Outputs("convert", [path], also_read=read, overwrite=shared.overwrite)
    if output:
        outputs.check(output)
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
    if writer:
        outputs.write(output, render(result, writer))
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
