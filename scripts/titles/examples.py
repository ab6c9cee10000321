"""Write the title generator's training examples: python -m scripts.titles.examples DATA EXAMPLES.jsonl

They are the chapters of scripts/model_labels, and the segments that labels.csv lists. Its titles are model-labelled
too, and where it gives none the show's own is used.
"""

import argparse
import csv
import json
import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from pathlib import Path

import numpy as np

from benchmarks.titles import HELD_OUT, labels_and_sentences
from cuefuse import COMMERCIAL, Dataset, Segment, Segments, read_text, write_text
from cuefuse_plugins.titlers.bookends import INTRO, OUTRO
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.digest import digests
from cuefuse_plugins.titlers.passages import said_in
from scripts.model_labels import model_labels

Example = tuple[str | None, str, str]
"""A show, a prompt and its title."""
LABELS = Path(__file__).with_name("labels.csv")
UNCHAPTERED, WINDOW = "podcast-ads", 240
"""This set marks only its advertisements, so the talk between them is cut into windows of about so many seconds."""


def windows(segments: Segments) -> Iterator[Segment]:
    for segment in segments:
        parts = 1 if segment.label == COMMERCIAL else max(1, round(segment.duration / WINDOW))
        yield from (Segment(*edges) for edges in pairwise(np.linspace(segment.start, segment.end, parts + 1).tolist()))


def in_sentence_case(title: str, spelling: Spelling) -> str:
    """The generator copies words best in the case in which they were said."""
    cased = re.sub(r"\b[A-Z][a-z]*\b", lambda word: spelling.usual(word[0].lower()), title)
    return cased[:1].upper() + cased[1:]


def of_marked_segments(data: Path) -> Iterator[Example]:
    for name, of_set in groupby(csv.DictReader(read_text(LABELS).splitlines()), key=lambda row: row["set"]):
        recordings = {recording.id: recording for recording in Dataset(data / "timelines" / name)}
        for episode, rows in groupby(of_set, key=lambda row: row["id"]):
            segments, sentences = labels_and_sentences(recordings[episode])
            if name == UNCHAPTERED:
                segments = Segments(windows(segments))
            found, _ = digests(said_in(segments, sentences))
            places = {f"{segment.start:.2f}": at for at, segment in enumerate(segments)}
            for row in rows:
                at = places[row["start"]]
                yield recordings[episode].group, found[at].prompt, row["title"] or segments[at].title


def of_model_labelled_chapters(data: Path) -> Iterator[Example]:
    for name in ("shows", "syntax", "cable-news"):
        recordings = {recording.id: recording for recording in Dataset(data / "timelines" / name / "train")}
        for episode, segments in model_labels(name, "train").items():
            found, spelling = digests(said_in(segments, labels_and_sentences(recordings[episode])[1]))
            for segment, digest in zip(segments, found, strict=True):
                if segment.label == "story" and segment.title not in (INTRO, OUTRO) and digest.sentences:
                    yield recordings[episode].group, digest.prompt, in_sentence_case(segment.title, spelling)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("examples", type=Path)
    arguments = parser.parse_args()
    found = chain(of_marked_segments(arguments.data), of_model_labelled_chapters(arguments.data))
    rows = ({"prompt": prompt, "title": title} for show, prompt, title in found if show not in HELD_OUT)
    write_text(arguments.examples, "".join(json.dumps(row) + "\n" for row in rows))
