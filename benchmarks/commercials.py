"""How much of what is called a commercial is one, and how many commercials are found.

    python -m benchmarks.commercials DATA [TABLE ...]

`unseen` trains thirteen models, which takes about half an hour on one core.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.timing import print_chosen_tables
from cuefuse import COMMERCIAL, Dataset, Pipeline, Recording, Segmenter, Segments, intervals, read_labels
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.spans import second_counts, span_counts
from scripts.fit_commercials import ENGLISH
from scripts.model_labels import model_labels
from scripts.sponsor_reads import ADS, podcast_examples

Rows = Iterator[Sequence[object]]
Pairs = list[tuple[Segments, Segments]]
"""The truth and what is found, for each recording."""
MEASURES = (
    "commercials",
    "span F1",
    "precision in seconds",
    "recall in seconds",
    "seconds wrongly called",
    "edge error",
)
UNTITLED = {"titlers": []}


def measures(pairs: Pairs) -> list[object]:
    """Spans match at an overlap of half their union. The edge error is the median, in seconds, over found edges."""
    spans, seconds = (
        Counts.pooled([count(*pair, COMMERCIAL) for pair in pairs]) for count in (span_counts, second_counts)
    )
    edges = [[segments.intervals(COMMERCIAL).ravel() for segments in pair] for pair in pairs]
    errors = [np.abs(true[intervals.nearest(true, found)] - found) for true, found in edges if len(true) and len(found)]
    wrong = round(seconds.false_alarms)
    if not errors:
        return [round(spans.hits + spans.misses), "", "", "", wrong, ""]
    error = float(np.median(np.concatenate(errors)))
    return [round(spans.hits + spans.misses), spans.f1, seconds.precision, seconds.recall, wrong, error]


def dev_labels(data: Path, name: str) -> dict[Recording, Segments]:
    """Model-labelled where the set's own labels leave the commercials unmarked."""
    recordings, labels = Dataset(data / "timelines" / name / "dev"), model_labels(name, "dev")
    if labels:
        return {recording: labels[recording.id] for recording in recordings if recording.id in labels}
    return {recording: read_labels(recording.beside(".chapters.csv")) for recording in recordings}


def segmented(preset: str, labels: dict[Recording, Segments]) -> Pairs:
    segmenter = Segmenter(pipeline=preset, overrides=UNTITLED)
    return [(truth, segmenter.segment(recording)) for recording, truth in labels.items()]


def podcast_rows(data: Path) -> Rows:
    yield "preset", "dev set", *MEASURES
    for preset in ("auto", "chapters", "ads", "news"):
        sets = {name: segmented(preset, dev_labels(data, name)) for name in ("shows", "syntax", "datatalks")}
        for name, pairs in (sets | {"all three": [pair for own in sets.values() for pair in own]}).items():
            yield preset, name, *measures(pairs)


def broadcast_rows(data: Path) -> Rows:
    yield "preset", "dev set", *MEASURES
    yield "news", "cable-news", *measures(segmented("news", dev_labels(data, "cable-news")))


def music_rows(data: Path) -> Rows:
    yield "clips", "count", "preset", "seconds called commercial"
    sets = {
        "music": data.glob("media/speech-music-gtzan/*_music_*.opus"),
        "lectures and news": [
            *data.glob("media/audio-genres/lecture*.mp3"),
            *data.glob("media/audio-genres/news*.mp3"),
        ],
        "commercials": data.glob("media/audio-genres/commercial*.mp3"),
    }
    for name, clips in ((name, sorted(clips)) for name, clips in sets.items()):
        for preset in ("auto", "news", "chapters", "ads", "hsu2003"):
            segmenter = Segmenter(pipeline=preset, overrides=UNTITLED)
            called = sum(np.diff(segmenter.segment(clip).intervals(COMMERCIAL)).sum() for clip in clips)
            yield name, len(clips), preset, round(called)


def unseen_rows(data: Path) -> Rows:
    yield "podcast-ads, each show left out in turn", *MEASURES
    pipeline = Pipeline.load("ads", overrides=UNTITLED)
    shows = podcast_examples(pipeline, data, [ADS])
    others, pairs = podcast_examples(pipeline, data, [name for name in ENGLISH if name != ADS]), []
    for show in sorted({example.group for example in shows}):
        model = pipeline.fit([*others, *(example for example in shows if example.group != show)])
        pairs += [(example.labels, model.segment(example.tracks)) for example in shows if example.group == show]
    yield "ads", *measures(pairs)


TABLES = {"podcasts": podcast_rows, "broadcast": broadcast_rows, "music": music_rows, "unseen": unseen_rows}


if __name__ == "__main__":
    print_chosen_tables(TABLES, __doc__)
