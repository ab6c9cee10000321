"""Write the title generator's training examples: python -m scripts.titles.examples DATA FOLDER

`first.jsonl` has the segments of labels.csv and the chapters of scripts/model_labels. `second.jsonl` has the segments
of reviewed.csv, some with drafts that were judged fit or unfit. The shows' own titles are added where they are plain.
"""

import argparse
import csv
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.titles import HELD_OUT, labels_and_sentences
from cuefuse import COMMERCIAL, Dataset, Segment, Segments, Text, read_text, write_text
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.digest import Digest, digests
from cuefuse_plugins.titlers.passages import said_in
from cuefuse_plugins.titlers.wording import SpokenWords, reads_well
from scripts.model_labels import model_labels

SETS = ("shows/train", "datatalks/train", "syntax/train", "cable-news/train", "ami/train", "podcast-ads")
MODELLED = "model_labels"
UNCHAPTERED, WINDOW = "podcast-ads", 240
"""This set marks only its advertisements, so the talk between them is cut into windows of about so many seconds."""
PLAIN_SHOWS = re.compile(r"a16z|relentless|crash-course.*|.*bitcoin.*|datatalks.*")
"""The others title with jokes, numbered topics or agenda items."""
_BOOKEND = re.compile(r"(?i)intro|outro|conclu|wrap|closing|credits|sponsor|online$")


class Chapter(NamedTuple):
    key: tuple[str, str, str]
    """Its set, recording and start, as in the files of labels."""
    end: float
    digest: Digest
    titles: list[str]
    """The titles that came with it, in sentence case."""


def windows(segments: Segments) -> Iterator[Segment]:
    for segment in segments:
        parts = 1 if segment.label == COMMERCIAL else max(1, round(segment.duration / WINDOW))
        yield from (Segment(*edges) for edges in pairwise(np.linspace(segment.start, segment.end, parts + 1).tolist()))


def in_sentence_case(title: str, spelling: Spelling) -> str:
    """The generator copies words best in the case in which they were said."""
    cased = re.sub(r"\b[A-Z][a-z]*\b", lambda word: spelling.usual(word[0].lower()), title.replace("’", "'"))
    return cased[:1].upper() + cased[1:].replace(" & ", " and ")


def is_plain(title: str, said: Sequence[str]) -> bool:
    return 2 <= len(title.split()) <= 9 and reads_well(title) and SpokenWords(said).supports(title)


def chapters_of(name: str, episode: str, segments: Segments, sentences: Text, *, titled: bool) -> Iterator[Chapter]:
    said = said_in(segments, sentences)
    found, spelling = digests(said)
    for segment, digest, spoken in zip(segments, found, said, strict=True):
        title = in_sentence_case(segment.title, spelling)
        usable = titled and segment.label == "story" and not _BOOKEND.search(title) and is_plain(title, spoken)
        if digest.sentences:
            yield Chapter((name, episode, f"{segment.start:.2f}"), segment.end, digest, [title] * usable)


def chapters(data: Path, names: Sequence[str] = SETS) -> Iterator[Chapter]:
    """Every chapter that may be trained on, by the show's own marks and then by the model-labelled ones."""
    for name in names:
        modelled = model_labels(name.split("/")[0], "train")
        for recording in (each for each in Dataset(data / "timelines" / name) if each.group not in HELD_OUT):
            segments, sentences = labels_and_sentences(recording)
            marked = Segments(windows(segments)) if name == UNCHAPTERED else segments
            plain = any(PLAIN_SHOWS.fullmatch(each) for each in (name, recording.group or ""))
            yield from chapters_of(name, recording.id, marked, sentences, titled=plain)
            if recording.id in modelled:
                yield from chapters_of(MODELLED, recording.id, modelled[recording.id], sentences, titled=True)


@cache
def labels(file: str) -> dict[tuple[str, ...], dict[str, str]]:
    rows = csv.DictReader(read_text(Path(__file__).with_name(file)).splitlines())
    return {(row["set"], row["id"], row["start"]): row for row in rows}


def example(chapter: Chapter, row: dict[str, str]) -> str:
    """A line of JSON, or nothing for a chapter with no title. In a label, " | " parts several titles."""
    written, fit, unfit = (
        [text for text in row.get(column, "").split(" | ") if text] for column in ("title", "fit", "unfit")
    )
    titles = list(dict.fromkeys([*written, *chapter.titles]))
    line = json.dumps({"prompt": chapter.digest.prompt, "titles": titles, "fit": fit, "unfit": unfit})
    return f"{line}\n" if titles else ""


def write_examples(found: Sequence[Chapter], folder: Path) -> None:
    first, second = labels("labels.csv"), labels("reviewed.csv")
    titled = (chapter for chapter in found if chapter.key in first or chapter.key[0] == MODELLED)
    write_text(folder / "first.jsonl", "".join(example(c, first.get(c.key, {})) for c in titled))
    write_text(folder / "second.jsonl", "".join(example(c, second[c.key]) for c in found if c.key in second))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write_examples(list(chapters(arguments.data)), arguments.folder)
