"""Whether `news` does as well on Whisper's words as on captions: python -m benchmarks.voiced DATA FOLDER

The two one-hour cable-news dev programmes with the most segments are voiced by espeak-ng at their caption times.
The sound is kept in FOLDER and the transcripts in the track cache, so a second run only scores.
"""

import argparse
import subprocess
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from benchmarks.words import edits, plain_words
from cuefuse import Array, Dataset, Pipeline, Recording, Segments, Text, extract, replacing
from cuefuse.evaluation.boundaries import boundary_counts
from cuefuse.evaluation.counts import Counts
from cuefuse.io.exchange.reading import read_labels

RATE, WAVE_HEADER = 22_050, 44
SLOWEST, FASTEST = 150, 230
"""Words a minute. Speech that still does not fit its cue runs late, and catches up."""


def speak(sentence: str, seconds: float) -> Array:
    def at(pace: float) -> Array:
        command = ["espeak-ng", "-v", "en-us", "-z", "-s", str(round(pace)), "--stdout"]
        sound = subprocess.run(command, input=sentence.lower().encode(), capture_output=True, check=True).stdout
        return np.frombuffer(sound[WAVE_HEADER:], "<i2")

    return at(np.clip(SLOWEST * len(at(SLOWEST)) / RATE / max(seconds - 0.2, 0.1), SLOWEST, FASTEST))


def text_track(recording: Recording, name: str) -> Text:
    track = extract(recording, name)
    assert isinstance(track, Text)
    return track


def voice(sentences: Text, duration: float, path: Path) -> None:
    sound, free = np.zeros(round(duration * RATE), "<i2"), 0
    for start, until, text in zip(sentences.starts, [*sentences.starts[1:], duration], sentences.texts, strict=True):
        first = max(round(start * RATE), free)
        speech = speak(text, until - first / RATE)[: max(len(sound) - first, 0)]
        sound[first : first + len(speech)] = speech
        free = first + len(speech) + RATE // 6
    with replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(sound.tobytes())


def rows(data: Path, folder: Path, *, fast: bool) -> Iterator[tuple[object, ...]]:
    labelled = [(read_labels(r.labels), r) for r in Dataset(data / "timelines" / "cable-news" / "dev") if r.labels]
    cases: list[tuple[Segments, Recording, Recording]] = []
    for labels, captioned in sorted(labelled, key=lambda pair: (pair[0][-1].end > 4000, -len(pair[0])))[:2]:
        if not (path := folder / f"{captioned.id}.wav").exists():
            voice(text_track(captioned, "sentences"), labels[-1].end, path)
        cases.append((labels, captioned, Recording(id=captioned.id, media=path)))
    news = Pipeline.load("news")
    ways = [("captions", news, 1), ("voiced", news, 2), *([("voiced, `--fast`", news.fast(), 2)] if fast else [])]
    for name, pipeline, side in ways:
        stories, boundaries, errors, words = [], [], 0, 0
        for case in cases:
            analysis = pipeline.model.analyse(case[side])
            stories.append(boundary_counts(case[0], analysis.segments, tolerance=5, stories=True))
            boundaries.append(boundary_counts(case[0], analysis.segments, tolerance=5))
            written = plain_words(text_track(case[1], "words").texts)
            errors += edits(written, plain_words(analysis.tracks.required("sentences", Text).texts))
            words += len(written)
        pooled = map(Counts.pooled, (stories, boundaries))
        yield name, f"{errors / words:.0%}", *(f"{each.f1:.3f} (of {each.true:.0f})" for each in pooled)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fast", action="store_true", help="also score the cascade, which transcribes again")
    arguments = parser.parse_args()
    print_table(
        ["words from", "word error rate", "story F1", "F1, all boundaries"],
        rows(arguments.data, arguments.folder, fast=arguments.fast),
    )
