"""Time and peak memory as recordings and training sets grow. Long inputs are short ones repeated, with FFmpeg.

python -m benchmarks.scale DATA PROGRAMME.mp4 --only sound video words training
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import cuefuse
from benchmarks.timing import command, print_table

Rows = Iterator[tuple[object, ...]]


def looped(source: Path, hours: float, scratch: Path) -> Path:
    path = scratch / f"{hours}{source.suffix}"
    options = ["-v", "error", "-y", "-stream_loop", "-1", "-i", source, "-t", str(hours * 3600), "-c", "copy"]
    subprocess.run(["ffmpeg", *options, path], check=True)
    return path


def captioned(media: Path, hours: float, data: Path) -> Path:
    """Puts real captions of that length beside the media, so that Whisper is left out."""
    parts, length = [], 0.0
    for path in cycle(sorted((data / "timelines" / "cable-news" / "train").glob("*.vtt"))):
        if length > hours * 3600:
            break
        parts.append(cuefuse.read_transcript(path).shifted(length))
        length = parts[-1].ends.max()
    cuefuse.write(cuefuse.Text.join(parts).between(0, hours * 3600 - 10), media.with_suffix(".vtt"), format="vtt")
    return media


def growing(name: str, source: Path, lengths: tuple[float, ...], data: Path | None, scratch: Path) -> Rows:
    for hours in lengths:
        media = looped(source, hours, Path(tempfile.mkdtemp(dir=scratch)))
        run = command("segment", captioned(media, hours, data) if data else media, "-p", "news")
        media.unlink()
        yield name, hours, *run, run.cpu_seconds / hours


def training(data: Path, scratch: Path, cache: Path) -> Rows:
    """The same 38 hours under many names, so that their tracks are extracted once."""
    recordings = cuefuse.Dataset(data / "timelines" / "cable-news" / "train")
    hours = sum(cuefuse.read_transcript(recording.path).ends.max() for recording in recordings) / 3600
    for copy in range(copies := round(500 / hours + 0.5)):
        (folder := scratch / "many" / str(copy)).mkdir(parents=True)
        for file in (file for recording in recordings for file in recording.files):
            (folder / file.name).symlink_to(file)
    run = command("train", scratch / "many", "-p", "news", "-o", scratch / "many.cuefuse", cache=cache)
    yield "training `news`", round(copies * hours), *run, run.cpu_seconds / (copies * hours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programme", type=Path)
    parser.add_argument("--only", nargs="+", default=["sound", "video", "words", "training"])
    arguments = parser.parse_args()
    data, radio = arguments.data, arguments.data / "media" / "radio-talk" / "wbap_a1-15.mp3"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        parts = {
            "sound": growing("sound with captions", radio, (0.5, 10), data, scratch),
            "video": growing("720p video with captions", arguments.programme, (0.5, 10), data, scratch),
            "words": growing("sound through Whisper", radio, (0.5, 10), None, scratch),
            "training": training(data, scratch, scratch / "cache"),
        }
        rows = (row for name in arguments.only for row in parts[name])
        print_table(("work", "hours", "seconds", "CPU seconds", "peak MB", "CPU seconds an hour"), rows)


if __name__ == "__main__":
    main()
