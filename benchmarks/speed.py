"""The whole job beside the chain that it replaces, as whole processes with an empty track cache.

    python -m benchmarks.speed DATA PROGRAMME.mp4

Needs PySceneDetect, which is not a dependency of cuefuse.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cuefuse
from benchmarks.timing import Run, command, print_table, python
from cuefuse_plugins.speech.whisper_weights import whisper_weights

SCENEDETECT = "import sys; from scenedetect import AdaptiveDetector, detect; detect(sys.argv[1], AdaptiveDetector())"
WHISPER = "import sys, faster_whisper as w; list(w.WhisperModel(sys.argv[2]).transcribe(sys.argv[1])[0])"
TUNED_WHISPER = (
    "import sys, faster_whisper as w; model = w.WhisperModel(sys.argv[2], compute_type='int8'); "
    "list(w.BatchedInferencePipeline(model).transcribe(sys.argv[1], beam_size=1)[0])"
)
TWIN = "import sys, cuefuse; cuefuse.segment(sys.argv[1], pipeline='news')"


def on_the_programme(programme: Path, scratch: Path) -> Iterator[tuple[object, ...]]:
    video, weights = shutil.copy(programme, scratch / "programme.mp4"), whisper_weights("base")
    scenes, words, tuned = (python("-c", peer, video, weights) for peer in (SCENEDETECT, WHISPER, TUNED_WHISPER))
    for name, run in {"PySceneDetect": scenes, "faster-whisper": words, "faster-whisper, tuned": tuned}.items():
        yield name, *run, ""

    def row(name: str, run: Run, **peers: float) -> tuple[object, ...]:
        return name, *run, ", ".join(f"{s / run.seconds:.2f}x {peer.replace('_', ' ')}" for peer, s in peers.items())

    chains = {"the_chain": scenes.seconds + words.seconds, "the_tuned_chain": scenes.seconds + tuned.seconds}
    cache = scratch / "cache"
    yield row("`segment -p news`", command("segment", video, "-p", "news", cache=cache), **chains)
    yield row("the same from Python", python("-c", TWIN, video), **chains)
    yield row("`segment --fast`", command("segment", video, "--fast"), **chains)
    yield row("`extract shots`", command("extract", video, "shots"), PySceneDetect=scenes.seconds)
    yield row("`extract words`", command("extract", video, "words"), faster_whisper=words.seconds)
    command("extract", video, "words", "-f", "vtt", "-o", scratch / "words.vtt", cache=cache)
    (scratch / "words.vtt").rename(scratch / "programme.vtt")
    yield row("`segment` with captions", command("segment", video), PySceneDetect=scenes.seconds)


def on_captions(data: Path, scratch: Path) -> Iterator[tuple[object, ...]]:
    news, cache = data / "timelines" / "cable-news", scratch / "cache"
    lengths = {path: cuefuse.read_transcript(path).ends.max() for path in (news / "dev").glob("*.vtt")}
    hour = min(lengths, key=lambda path: abs(lengths[path] - 3600))
    yield "an hour of captions", *command("segment", hour, cache=cache), ""
    yield "the same again", *command("segment", hour, cache=cache), ""
    yield "the same with `--detail 1`, from cached tracks", *command("segment", hour, "--detail", 1, cache=cache), ""
    yield "`--help`", *command("--help"), ""
    yield "`plugins`", *command("plugins"), ""
    train = ("train", news / "train", "-p", "news", "-o", scratch / "news.cuefuse")
    yield "training `news` on 38 hours of captions", *command(*train, cache=cache), ""
    yield "the same from cached tracks", *command(*train, cache=cache), ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programme", type=Path)
    parser.add_argument("--only", choices=("programme", "captions"))
    arguments = parser.parse_args()
    command("download")
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "programme": on_the_programme(arguments.programme, Path(scratch)),
            "captions": on_captions(arguments.data, Path(scratch)),
        }
        rows = (row for name, part in parts.items() if arguments.only in (None, name) for row in part)
        print_table(("work", "seconds", "CPU seconds", "peak MB", "faster by"), rows)


if __name__ == "__main__":
    main()
