"""The recordings from which sponsor reads are learned, with every stretch `programme`, `commercial` or `unknown`.

Only podcast-ads was labelled by people. The other sets leave most reads unmarked, so theirs are model-labelled, in
model_labels/: a set's own file where whole episodes were read, and sponsor-reads.train.csv where the passages that
speak of sponsors, offers or addresses were.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cuefuse import (
    COMMERCIAL,
    UNKNOWN,
    Dataset,
    Example,
    Pipeline,
    Recording,
    Segment,
    Segments,
    intervals,
    read_labels,
    read_transcript,
    write,
)
from scripts.model_labels import model_labels

ADS, PROGRAMME = "podcast-ads", "programme"
WITHOUT_READS = {"datatalks": 5, "ami": 18, "engineering-kiosk": 8}
"""Sets with much talk of products and no commercials, and one in how many of their recordings is taken."""
HOLED = ("changelog-friends", "founders-talk", "ship-it")
"""Shows whose advertisements are holes in the transcript."""
SAME_SPONSORS = {"a16z": "lenny-s-podcast"}
"""Episodes of one show that are filed under another, and so must be held out with it."""


def labelled_podcasts(data: Path, name: str) -> Iterator[tuple[Recording, Segments]]:
    folder = data / "timelines" / name
    if name == ADS:
        yield from ((recording, read_labels(recording.beside(".chapters.csv"))) for recording in Dataset(folder))
    elif name in WITHOUT_READS:
        for recording in list(Dataset(folder / "train"))[:: WITHOUT_READS[name]]:
            yield replace(recording, group=name), Segments([])
    else:
        labels = model_labels(name, "train") | model_labels("sponsor-reads", "train")
        for recording in Dataset(folder / "train"):
            if recording.id in labels and recording.group not in HOLED:
                group = name if name == "syntax" else SAME_SPONSORS.get(recording.group, recording.group)
                yield replace(recording, group=group), labels[recording.id]


def with_programme(labels: Segments, end: float) -> Segments:
    """The commercials and the unknown stretches, with programme between them."""
    marked = [Segment(a, b, label) for label in (COMMERCIAL, UNKNOWN) for a, b in labels.intervals(label).tolist()]
    taken = intervals.union([s.start for s in marked], [s.end for s in marked])
    rest = [Segment(a, b, PROGRAMME) for a, b in intervals.complement(taken, 0, end).tolist()]
    return Segments(sorted([*marked, *rest], key=lambda segment: segment.start))


def example_of(pipeline: Pipeline, recording: Recording, labels: Segments) -> Example:
    """The recording without the middle of its long unknown stretches, which may last hours."""
    assert recording.transcript
    cues = read_transcript(recording.transcript)
    unknown = labels.intervals(UNKNOWN)
    skipped = unknown[unknown[:, 1] - unknown[:, 0] > 300] + [60, -60]
    kept = cues.take(~intervals.contains(skipped, cues.starts) | (cues.ends == cues.ends.max()))
    with TemporaryDirectory() as scratch:
        if len(kept) < len(cues):
            write(kept, Path(scratch, "excerpts.vtt"))
            recording = replace(recording, transcript=Path(scratch, "excerpts.vtt"))
        tracks = pipeline.extraction().run(recording, pipeline.extracted_tracks())
    return Example(recording.id, recording.group, tracks, with_programme(labels, tracks.duration))


def podcast_examples(pipeline: Pipeline, data: Path, names: Sequence[str]) -> list[Example]:
    return [example_of(pipeline, *pair) for name in names for pair in labelled_podcasts(data, name)]
