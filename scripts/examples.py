"""The labelled recordings that the presets learn boundaries from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cuefuse import STORY, UNKNOWN, Dataset, Example, Pipeline, Recording, Segments, Text, extract, read_labels, write
from cuefuse.toolkit.tokens import normalise, timed_words
from scripts.model_labels import model_labels
from scripts.sponsor_reads import HOLED

LONGEST = 7200
"""A longer episode has few marks for its cost, so it is used only if it is model-labelled."""
STRIPPED = 20
"""Of the episodes with sentence vectors, one in so many is shown again as poor captions."""


def part(data: Path, name: str, split: str) -> Dataset:
    """A set's train or dev part; all of it if it is unsplit."""
    folder = data / "timelines" / name
    return Dataset(folder / split if (folder / split).is_dir() else folder)


def text_track(recording: Recording, name: str) -> Text:
    track = extract(recording, name)
    assert isinstance(track, Text)
    return track


def stripped(cues: Text) -> Text:
    """The same words in cues of six, in lower case, with no punctuation, speakers or gaps."""
    words = sorted(timed_words(cues), key=lambda word: word.start)
    starts = np.array([word.start for word in words[::6]])
    texts = [normalise("".join(word.text for word in words[first : first + 6])) for first in range(0, len(words), 6)]
    return Text(starts, np.append(starts[1:], max(word.end for word in words)), texts)


def stripped_examples(pipeline: Pipeline, recordings: Sequence[Recording]) -> list[Example]:
    """The recordings as the poorest automatic captions would give them. Each stays in its group."""
    with TemporaryDirectory() as scratch:
        copies = [replace(r, id=f"{r.id}-stripped", transcript=Path(scratch, f"{r.id}.vtt")) for r in recordings]
        for recording in recordings:
            write(stripped(text_track(recording, "words")), Path(scratch, f"{recording.id}.vtt"))
        return pipeline.examples(copies)


def news_examples(pipeline: Pipeline, data: Path, name: str) -> list[Example]:
    recordings = part(data, name, "train")
    return pipeline.examples(recordings) + stripped_examples(pipeline, list(recordings)[::2])


def chapter_examples(pipeline: Pipeline, data: Path, name: str) -> Iterator[Example]:
    """Each episode with the show's own marks, which are many but loose, and again with any model labels.

    They lack `chapter_odds`, since the tagger has learned these very episodes. So its branch keeps its stated weight.
    """
    # The marks of syntax are exact as they are, and coarser than its model labels.
    exact = {} if name == "syntax" else model_labels(name, "train")
    extraction, encoded = pipeline.extraction(), []
    for recording in part(data, name, "train"):
        marks = read_labels(recording.beside(".chapters.csv"))
        seconds = marks[-1].end
        if recording.group in HOLED or (seconds > LONGEST and recording.id not in exact):
            continue
        names = [
            "sentences",
            "pacing",
            "position",
            "lulls",
            "punctuation",
            "turns",
            "lexical_cohesion",
            "lexical_chains",
        ]
        # The multilingual vectors are slow, so the longer Chinese episodes are learned from without them.
        if name != "shows-zh" or seconds <= (6000 if recording.id in exact else 2700):
            names += ["embeddings", "cohesion"]
            encoded.append(recording)
        tracks = extraction.run(recording, names)
        for labels in filter(None, (marks, exact.get(recording.id))):
            yield _as_stories(Example(recording.id, recording.group, tracks, labels))
    untagged = pipeline.changed({"extractors.chapter_tagger": False})
    yield from map(_as_stories, stripped_examples(untagged, encoded[::STRIPPED]))


def _as_stories(example: Example) -> Example:
    """Most sponsor reads are unmarked in these sets, so only the boundaries are learned."""
    segments = (s if s.label == UNKNOWN else replace(s, label=STORY) for s in example.labels)
    return replace(example, labels=Segments(segments))
