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
    Series,
    extract,
    intervals,
    read_labels,
    read_transcript,
    write,
)
from cuefuse_plugins.text.sales_talk import ADDRESS, OFFER
from scripts.model_labels import model_labels

ADS, PROGRAMME = "podcast-ads", "programme"
WITHOUT_READS = {"datatalks": 5, "ami": 18, "engineering-kiosk": 8}
"""Sets with much talk of products and no commercials, and one in how many of their recordings is taken whole."""
HOLED = ("changelog-friends", "founders-talk", "ship-it")
"""Shows whose advertisements are holes in the transcript."""
UNREAD = ("syntax", "shows-zh", "wan-show")
"""Sets and shows whose unlabelled episodes may have reads. Those of the others were searched, and have none."""
CONTEXT = 150.0
SAME_SPONSORS = {"a16z": "lenny-s-podcast"}
"""Episodes of one show that are filed under another, and so must be held out with it."""


def labelled_podcasts(data: Path, name: str) -> Iterator[tuple[Recording, Segments]]:
    folder = data / "timelines" / name
    if name == ADS:
        yield from ((recording, read_labels(recording.beside(".chapters.csv"))) for recording in Dataset(folder))
        return
    labelled = model_labels(name, "train") | model_labels("sponsor-reads", "train")
    for number, recording in enumerate(Dataset(folder / "train")):
        group = SAME_SPONSORS.get(recording.group, recording.group) if name.startswith("shows") else name
        labels = labelled.get(recording.id)
        if name in WITHOUT_READS and number % WITHOUT_READS[name] == 0:
            labels = Segments([])
        if labels is None and not {name, group} & {*UNREAD, *HOLED}:
            labels = near_misses(recording)
        if labels is not None and group not in HOLED:
            yield replace(recording, group=group), labels


def near_misses(recording: Recording) -> Segments | None:
    """Of a recording without reads, all is left `unknown` but the talk around its web addresses and offers."""
    sales = extract(recording, "sales_talk")
    assert isinstance(sales, Series)
    times = sales.starts[sales.column(ADDRESS) + sales.column(OFFER) > 0]
    rest = intervals.complement(intervals.union(times - CONTEXT, times + CONTEXT), 0, sales.starts[-1])
    return Segments(Segment(start, end, UNKNOWN) for start, end in rest.tolist()) if len(times) else None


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
    skipped = unknown[unknown[:, 1] - unknown[:, 0] > 60] + [20, -20]
    kept = cues.take(~intervals.contains(skipped, cues.starts) | (cues.ends == cues.ends.max()))
    with TemporaryDirectory() as scratch:
        if len(kept) < len(cues):
            write(kept, Path(scratch, "excerpts.vtt"))
            recording = replace(recording, transcript=Path(scratch, "excerpts.vtt"))
        tracks = pipeline.extraction().run(recording, pipeline.extracted_tracks())
    return Example(recording.id, recording.group, tracks, with_programme(labels, tracks.duration))


def podcast_examples(pipeline: Pipeline, data: Path, names: Sequence[str]) -> list[Example]:
    return [example_of(pipeline, *pair) for name in names for pair in labelled_podcasts(data, name)]
