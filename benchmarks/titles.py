"""Titles for true segments: against the shows' own, or on a sheet for a judge who does not see those.

python -m benchmarks.titles DATA [SET ...]
python -m benchmarks.titles DATA --sheet SHEET.md --key KEY.csv
python -m benchmarks.titles DATA --verdicts VERDICTS.csv --key KEY.csv
"""

import argparse
import csv
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from cuefuse import (
    COMMERCIAL,
    Dataset,
    Recording,
    Segments,
    Text,
    Titler,
    Tracks,
    clock,
    extract,
    read_text,
    write_text,
)
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.passages import said_in, tokens_of
from cuefuse_plugins.titlers.phrases import Phrases
from cuefuse_plugins.titlers.written import Written

SETS = ("shows", "shows-zh", "engineering-kiosk")
TITLERS: dict[str, Titler] = {"phrases": Phrases(), "written": Written()}
HELD_OUT = ("axios", "google-deepmind", "lenny-s-podcast", "ai-engineer", "the-robot-brains-podcast")
"""Shows of shows/train that nothing here is fitted on. Settings are chosen on them."""
JUDGED, SHOWN_WORDS = 100, 348
INSTRUCTIONS = """# Titles to judge

Each item is a chapter of a show, with two titles, A and B, in random order. Judge each title by itself: both may be
fit, or neither. A title is fit to publish if the show's maker would keep it unchanged: it reads well, says truly what
the chapter is mainly about, and has no filler and no wrong or misspelt name. "Intro" and "Outro" are fit where the
chapter is one. Of a long chapter, the start, the middle and the end are shown.

Answer in a CSV file with the header `id,A,B`, and `yes` or `no` for every title.
"""


def unigrams(text: str) -> Counter[str]:
    """Words in lower case. Each Han character counts as one."""
    return Counter(re.findall(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+", text.lower()))


def rouge_1(title: str, reference: str) -> float:
    """The F measure of shared words, without stemming."""
    ours, theirs = unigrams(title), unigrams(reference)
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def labels_and_sentences(recording: Recording) -> tuple[Segments, Text]:
    sentences = extract(recording, "sentences")
    assert isinstance(sentences, Text) and recording.labels
    return read_labels(recording.labels), sentences


def titles_by(
    titler: Titler, segments: Segments, sentences: Text, wanted: Container[int] | None = None
) -> Sequence[str]:
    """Segments that are not `wanted` get their number for a title, so that no time goes on them."""
    blank = (replace(s, title="" if wanted is None or at in wanted else str(at)) for at, s in enumerate(segments))
    return titler.titles({}, Segments(blank), Tracks({"sentences": sentences}, duration=segments[-1].end))


def compared(data: Path, names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    """The mean over shows of each show's mean, and the CPU seconds of a title by both titlers together."""
    for name in names:
        seconds = 0.0
        shows: dict[str | None, list[list[float]]] = defaultdict(list)
        for recording in Dataset(data / "timelines" / name / "dev"):
            segments, sentences = labels_and_sentences(recording)
            started = time.process_time()
            found = [titles_by(titler, segments, sentences) for titler in TITLERS.values()]
            seconds += time.process_time() - started
            shows[recording.group if name.startswith("shows") else name] += [
                [rouge_1(title, segment.title) for title in titles]
                for segment, *titles in zip(segments, *found, strict=True)
                if segment.title and segment.label != COMMERCIAL
            ]
        means = np.mean([np.mean(scores, axis=0) for scores in shows.values()], axis=0)
        count = sum(map(len, shows.values()))
        yield name, len(shows), count, *(f"{figure:.3f}" for figure in (*means, seconds / count))


def excerpt(sentences: Sequence[str]) -> str:
    """All of a short segment, or the start, middle and end of a long one."""
    words = " ".join(sentences).split()
    if len(words) <= SHOWN_WORDS:
        return " ".join(words)
    half, quarter = SHOWN_WORDS // 2, SHOWN_WORDS // 4
    middle = (half + len(words)) // 2 - quarter
    return " […] ".join(map(" ".join, (words[:half], words[middle : middle + quarter], words[-quarter:])))


def sheet(data: Path, seed: int) -> tuple[str, str]:
    """Segments drawn from the shows of shows/dev in turn, with each titler's title; and the key to which is whose."""
    chance, recordings = random.Random(seed), list(Dataset(data / "timelines" / "shows" / "dev"))
    episodes = list(map(labels_and_sentences, recordings))
    shows: dict[str | None, list[tuple[int, int]]] = defaultdict(list)
    for episode, (segments, _) in enumerate(episodes):
        shows[recordings[episode].group] += [(episode, at) for at, s in enumerate(segments) if s.label != COMMERCIAL]
    turns = zip(*(chance.sample(places, len(places)) for places in shows.values()), strict=False)
    drawn = chance.sample(list(chain.from_iterable(turns))[:JUDGED], JUDGED)
    wanted = {episode: {at for each, at in drawn if each == episode} for episode, _ in drawn}
    titles = {e: {name: titles_by(t, *episodes[e], wanted[e]) for name, t in TITLERS.items()} for e in wanted}
    items, key = [INSTRUCTIONS], ["id,A,B"]
    for number, (episode, at) in enumerate(drawn, 1):
        segments, sentences = episodes[episode]
        a, b = chance.sample(list(TITLERS), 2)
        said = said_in(segments, sentences)[at]
        in_one_case = Spelling(tokens_of([said]), "en").headline  # or the case would tell the titlers apart
        shown = {"written": titles[episode]["written"][at], "phrases": in_one_case(titles[episode]["phrases"][at])}
        items.append(
            f"## {number}\n\nChapter {at + 1} of {len(segments)}, {clock(segments[at].duration)} long.\n\n"
            f"{excerpt(said)}\n\n"
            f"- A: {shown[a]}\n- B: {shown[b]}\n"
        )
        key.append(f"{number},{a},{b}")
    return "\n".join(items), "\n".join(key) + "\n"


def judged(verdicts: Path, key: Path) -> Iterator[tuple[object, ...]]:
    answers, whose = ({r["id"]: r for r in csv.DictReader(read_text(path).splitlines())} for path in (verdicts, key))
    counts = Counter(
        (row[side], answers.get(item, {}).get(side, "").strip().lower()) for item, row in whose.items() for side in "AB"
    )
    for name in TITLERS:
        if counts[name, "yes"] + counts[name, "no"] != len(whose):
            raise SystemExit(f"{verdicts}: each title of the {len(whose)} items needs a yes or a no.")
        share = counts[name, "yes"] / len(whose)
        yield name, f"{share:.0%} ± {1.96 * np.sqrt(share * (1 - share) / len(whose)):.0%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="which segments go on the sheet")
    parser.add_argument("--verdicts", type=Path)
    parser.add_argument("--key", type=Path, default=Path("titles-key.csv"), help="keep it from the judge")
    arguments = parser.parse_args()
    if arguments.sheet:
        for path, text in zip((arguments.sheet, arguments.key), sheet(arguments.data, arguments.seed), strict=True):
            write_text(path, text)
    elif arguments.verdicts:
        print_table(["titler", "fit to publish, 95% interval"], judged(arguments.verdicts, arguments.key))
    else:
        print_table(["dev set", "shows", "titles", *TITLERS, "CPU s a title"], compared(arguments.data, arguments.sets))
