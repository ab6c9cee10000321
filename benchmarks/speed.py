"""The whole job beside the chain that it replaces, as whole processes with an empty track cache.

    python -m benchmarks.speed DATA PROGRAMME.mp4

Needs the ffmpeg command.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cuefuse
from benchmarks.timing import Run, command, print_table, process_of, python
from cuefuse_plugins.speech.whisper_weights import whisper_weights

WHISPER = (
    "import sys, faster_whisper as w; model = w.WhisperModel(sys.argv[2], compute_type='int8'); "
    "list(w.BatchedInferencePipeline(model).transcribe(sys.argv[1], beam_size=1)[0])"
)
TWIN = "import sys, cuefuse; cuefuse.segment(sys.argv[1], pipeline='news')"
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error")
Rows = Iterator[tuple[object, ...]]


def scdet(video: Path) -> Run:
    return process_of(
        *FFMPEG, "-skip_loop_filter", "all", "-i", video, "-an", "-vf", "scale=160:90,scdet", "-f", "null", "-"
    )


def row(name: str, run: Run, peer: float) -> tuple[object, ...]:
    return name, *run, f"{peer / run.seconds:.2f}x"


def on_the_programme(programme: Path, interlaced: Path | None, scratch: Path) -> Rows:
    video, cache = Path(shutil.copy(programme, scratch / "programme.mp4")), scratch / "cache"
    scenes, words = scdet(video), python("-c", WHISPER, video, whisper_weights("base"))
    yield "720p: `scdet`", *scenes, ""
    yield "720p: faster-whisper", *words, ""
    chain = scenes.seconds + words.seconds
    yield row("`segment -p news`, against both", command("segment", video, "-p", "news", cache=cache), chain)
    yield row("the same from Python", python("-c", TWIN, video), chain)
    yield row("the same with `--fast`", command("segment", video, "-p", "news", "--fast"), chain)
    yield row("`extract shots`, against `scdet`", command("extract", video, "shots"), scenes.seconds)
    yield row("`extract words`, against faster-whisper", command("extract", video, "words"), words.seconds)
    command("extract", video, "words", "-f", "vtt", "-o", scratch / "words.vtt", cache=cache)
    yield from with_captions(video, scratch / "words.vtt", scenes)
    if interlaced:
        broadcast = Path(shutil.copy(interlaced, scratch / "interlaced.ts"))
        yield "1080i MPEG-2: `scdet`", *(scenes := scdet(broadcast)), ""
        yield from with_captions(broadcast, scratch / "words.vtt", scenes)


def with_captions(video: Path, captions: Path, scenes: Run) -> Rows:
    shutil.copy(captions, video.with_suffix(".vtt"))
    yield row(
        "`segment -p news` with captions, against `scdet`", command("segment", video, "-p", "news"), scenes.seconds
    )


def on_radio(data: Path, scratch: Path) -> Rows:
    radio = shutil.copy(data / "media" / "radio-talk" / "wbap_a1-15.mp3", scratch)
    words = python("-c", WHISPER, radio, whisper_weights("base"))
    yield "radio: faster-whisper", *words, ""
    yield row("`segment`", command("segment", radio), words.seconds)
    yield row("the same with `--fast`", command("segment", radio, "--fast"), words.seconds)


def on_captions(data: Path, scratch: Path) -> Rows:
    news, cache = data / "timelines" / "cable-news", scratch / "cache"
    lengths = {path: cuefuse.read_transcript(path).ends.max() for path in (news / "dev").glob("*.vtt")}
    hour = min(lengths, key=lambda path: abs(lengths[path] - 3600))
    yield "an hour of news captions", *command("segment", hour, cache=cache), ""
    yield "the same again", *command("segment", hour, cache=cache), ""
    yield "the same with `--detail 1`, from cached tracks", *command("segment", hour, "--detail", 1, cache=cache), ""
    yield "`--help`", *command("--help"), ""
    yield "`plugins`", *command("plugins"), ""
    talks = {path: cuefuse.read_transcript(path).ends.max() for path in (data / "timelines/shows/dev").glob("*.vtt")}
    yield "an hour of a podcast's captions", *command("segment", min(talks, key=lambda p: abs(talks[p] - 3600))), ""


def on_training(data: Path, scratch: Path) -> Rows:
    news, cache = data / "timelines" / "cable-news", scratch / "cache"
    train = ("train", news / "train", "-p", "news", "-o", scratch / "news.cuefuse")
    yield "training `news` on 38 hours of captions", *command(*train, cache=cache), ""
    yield "the same from cached tracks", *command(*train, cache=cache), ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programme", type=Path)
    parser.add_argument("--interlaced", type=Path, help="the programme again, as a 1080i MPEG-2 transport stream")
    parser.add_argument("--only", nargs="+", default=["programme", "radio", "captions", "training"])
    arguments = parser.parse_args()
    command("download")
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "programme": on_the_programme(arguments.programme, arguments.interlaced, Path(scratch)),
            "radio": on_radio(arguments.data, Path(scratch)),
            "captions": on_captions(arguments.data, Path(scratch)),
            "training": on_training(arguments.data, Path(scratch)),
        }
        rows = (each for name in arguments.only for each in parts[name])
        print_table(("work", "seconds", "CPU seconds", "peak MB", "faster by"), rows)


if __name__ == "__main__":
    main()
