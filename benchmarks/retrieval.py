"""Search, similar and cluster beside TF-IDF: python -m benchmarks.retrieval DATA [--split train] [--only PART]

With --speed FOLDER, it fills that folder with 1,000 hours of copies, indexes them, and times whole commands.
The first run embeds the transcripts, unless the track cache holds them already.
"""

import argparse
import re
import shlex
import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import combinations, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import cv2
import numpy as np
import yaml
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import timing
from cuefuse import (
    STORY,
    Dataset,
    Floats,
    Frame,
    Frames,
    Pipeline,
    Recording,
    Segment,
    Segments,
    Text,
    extract,
    write_text,
)
from cuefuse.apps.retrieval.archive import Archive, Hit
from cuefuse.evaluation.bootstrap import bootstrap_interval
from cuefuse.evaluation.ranking import average_precision
from cuefuse.extraction.cache import Cache
from cuefuse.io.exchange.reading import read_labels
from cuefuse.io.exchange.writing import render
from cuefuse.io.media.file import Media

T = TypeVar("T")
MOST_QUERIES, HOURS = 300, 1000
ABSENT = yaml.safe_load(Path(__file__).with_name("absent_topics.yaml").read_text("utf-8"))
NEWS = yaml.safe_load(Path(__file__).with_name("news_stories.yaml").read_text("utf-8"))
LANGUAGES = {"engineering-kiosk": "de", "shows-zh": "zh"}
Place = tuple[str, float]
"""A recording's id and a segment's start."""


class Collection:
    """An archive, and the same segments as plain texts. With `halved`, each story of eight sentences or more is two."""

    def __init__(self, folder: Path, scratch: Path, *, halved: bool = False) -> None:
        self.texts: dict[Place, str] = {}
        self.titles: dict[Place, str] = {}
        self.commercials: set[Place] = set()
        self.halves: dict[Place, Place] = {}
        self.recordings: dict[str, Recording] = {}
        for recording in Dataset(folder):
            sentences = extract(recording, "sentences")
            assert isinstance(sentences, Text) and recording.labels
            segments = []
            for whole in read_labels(recording.labels):
                starts = sentences.between(whole.start, whole.end).starts
                parts = [whole]
                if whole.label != STORY:
                    self.commercials.add((recording.id, whole.start))
                if halved and whole.label == STORY and len(starts) >= 8:
                    middle = round(float(starts[len(starts) // 2]), 2)
                    parts = [replace(whole, end=middle), replace(whole, start=middle)]
                    self.halves[recording.id, whole.start] = recording.id, middle
                for part in parts:
                    self.texts[recording.id, part.start] = " ".join(
                        sentences.between(part.start - 0.05, part.end - 0.05).texts
                    )
                    self.titles[recording.id, part.start] = part.title
                segments += [Segment(part.start, part.end, part.label) for part in parts]  # the archive sees no title
            labels = scratch / f"{recording.id}.chapters.csv"
            write_text(labels, render(Segments(segments), "csv"))
            self.recordings[recording.id] = replace(recording, labels=labels)
        self.archive = Archive(self.recordings.values())
        self.places = list(self.texts)
        self.vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
        self.vectors = self.vectorizer.fit_transform(self.texts.values())

    def by_tf_idf(self, text: str) -> list[Place]:
        cosines: Floats = (self.vectorizer.transform([text]) @ self.vectors.T).toarray()[0]
        return [self.places[number] for number in np.argsort(-cosines, kind="stable")]

    def titled(self) -> dict[str, set[Place]]:
        places = defaultdict(set)
        for place, title in self.titles.items():
            places[title].add(place)
        return {title: found for title, found in places.items() if any(map(str.isalnum, title))}

    def like(self, place: Place) -> tuple[list[Place], list[Place]]:
        hits = self.archive.similar(self.recordings[place[0]], at=place[1] + 0.01, top=None)
        return [other for other in self.by_tf_idf(self.texts[place]) if other != place], places_of(hits)


def places_of(hits: Iterable[Hit]) -> list[Place]:
    return [(hit.recording.id, hit.segment.start) for hit in hits]


def spread(items: Iterable[T]) -> list[T]:
    every = list(items)
    return every[:: -(-len(every) // MOST_QUERIES)]


def precisions(rankings: Sequence[Sequence[Place]], relevant: set[Place]) -> list[float]:
    return [average_precision([place in relevant for place in ranking], total=len(relevant)) for ranking in rankings]


def report(task: str, name: str, collection: Collection, rows: Sequence[Sequence[float]]) -> None:
    baseline, ours = np.transpose(rows)
    low, high = bootstrap_interval(ours - baseline)
    cells = task, name, len(collection.places), len(rows), f"{baseline.mean():.3f}", f"{ours.mean():.3f}"
    print("|", " | ".join(map(str, cells)), f"| {low:+.3f} to {high:+.3f} |", flush=True)


HEADER = "| task | set | segments | queries | TF-IDF | cuefuse | gain, 95% interval |\n|---|---|---|---|---|---|---|"


def searching(timelines: Path, split: str, scratch: Path) -> None:
    print(HEADER)
    absent = ["\n| set | absent topics | list nothing | the others |\n|---|---|---|---|"]
    for name in ("syntax", "datatalks", "shows", "engineering-kiosk", "shows-zh", "cable-news"):
        found = Collection(timelines / name / split, scratch)
        search = partial(found.archive.search, top=None, excerpts=False)
        titled = spread(found.titled().items()) if name != "cable-news" else []
        if rows := [precisions([found.by_tf_idf(title), places_of(search(title))], places) for title, places in titled]:
            report("`search`: a chapter by its title", name, found, rows)
        written = ABSENT[split][LANGUAGES.get(name, "en")]
        topics = [topic for topic in written if not any(topic.lower() in text.lower() for text in found.texts.values())]
        listed = [topic for topic in topics if search(topic)]
        absent.append(f"| {name} | {len(topics)} | {len(topics) - len(listed)} | {'; '.join(listed)} |")
    print(*absent, sep="\n", flush=True)


def resembling(timelines: Path, split: str, scratch: Path) -> None:
    print(f"\n{HEADER}")
    found = Collection(timelines / "ami" / split, scratch)
    pairs = [
        (place, places - {place}) for places in found.titled().values() if len(places) > 1 for place in sorted(places)
    ]
    rows = [
        precisions(found.like(place), others)
        for place, others in spread(pair for pair in pairs if found.texts[pair[0]])
    ]
    report("`similar`: segments on the same topic", "ami", found, rows)
    for name in ("cable-news", "syntax", "datatalks"):
        found = Collection(timelines / name / split, scratch, halved=True)
        rows = [precisions(found.like(first), {second}) for first, second in spread(found.halves.items())]
        report("`similar`: the rest of a story", name, found, rows)


def grouping(timelines: Path, split: str, scratch: Path) -> None:
    """Each recording's sentences are dealt in turn to two recordings, so that every story is told twice."""
    print("\n| `cluster`, stories told twice | stories | found together | groups of one story |\n|---|---|---|---|")
    for name in ("syntax", "datatalks"):
        folder, stories = scratch / name, set()
        for recording in list(Dataset(timelines / name / split))[:8]:
            sentences = extract(recording, "sentences")
            assert recording.labels
            labels = [
                s
                for s in read_labels(recording.labels)
                if s.label == STORY and len(sentences.between(s.start, s.end)) >= 12
            ]
            stories |= {(recording.id, story.start) for story in labels}
            for turn in (0, 1) if labels else ():
                write_text(
                    folder / f"{recording.id}~{turn}.vtt",
                    render(sentences.take(np.arange(turn, len(sentences), 2)), "vtt"),
                )
                write_text(folder / f"{recording.id}~{turn}.chapters.csv", render(Segments(labels), "csv"))
        nameless = Archive(folder, overrides={"extractors.names.languages": []})  # as in most languages
        groups = [[(id[:-2], start) for id, start in places_of(group)] for group in nameless.cluster()]
        together = {one for group in groups for one, other in combinations(group, 2) if one == other}
        pure = sum(len(set(group)) == 1 for group in groups)
        print(f"| {name} | {len(stories)} | {len(together) / len(stories):.0%} | {pure} of {len(groups)} |")


def news(timelines: Path, split: str, scratch: Path) -> None:
    """Real news, whose stories are told by patterns. A segment that mixes several stories is not judged."""
    found, stories = Collection(timelines / "cable-news" / split, scratch), NEWS[split]
    said = {
        place: np.array([len(re.findall(pattern, text.lower())) for pattern in stories.values()])
        for place, text in found.texts.items()
    }
    firsts = [places_of(found.archive.search(query, top=1, excerpts=False)) for query in stories]
    right = sum(bool(first and said[first[0]][number]) for number, first in enumerate(firsts))
    print(f"\nOf {len(stories)} stories in the news, `search` lists {sum(map(bool, firsts))}, and {right} first.")
    clear = {p: n.argmax() for p, n in said.items() if n.max() >= max(0.7 * n.sum(), len(found.texts[p]) / 2500, 1)}
    told = {p: story for p, story in clear.items() if p not in found.commercials}
    judged = told.keys() | {place for place, counts in said.items() if not counts.any()}
    day = {id: id.split("_")[1] for id in found.recordings}
    same = {(a, b) for a, b in combinations(sorted(told), 2) if told[a] == told[b] and day[a[0]] == day[b[0]]}
    same = {(a, b) for a, b in same if a[0] != b[0]}
    groups = [sorted(judged.intersection(places_of(group))) for group in found.archive.cluster()]
    pairs = {(a, b) for group in groups for a, b in combinations(group, 2) if a[0] != b[0] and told.keys() & {a, b}}
    print(f"`cluster` joins {len(pairs)} judged pairs in {len(groups)} groups, and {len(pairs & same)} of {len(same)}.")


def pictures(media: Path, scratch: Path) -> None:
    """Three frames of each broadcast clip, cropped by a tenth and saved as JPEG, each in search of its clip."""
    clips = sorted(media.glob("tv-clips/*.mp4")) + sorted(media.glob("shots/*.mp4"))
    write_text(labels := scratch / "whole.chapters.csv", "start,title\n0,\n")
    recordings = [Recording(id=clip.stem, media=clip, labels=labels) for clip in clips]
    archive, ranks = Archive(recordings, pipeline=Pipeline(without=["words"])), []
    for clip in clips:
        times = extract(clip, "shots").stops[-1] * np.array([0.2, 0.4, 0.6])
        for (frame,) in Media(clip).stream([Frames(width=640)], at=times):
            assert isinstance(frame, Frame)
            cv2.imwrite(str(scratch / "query.jpg"), frame.pixels[len(frame.pixels) // 10 :, 64:, ::-1])
            ranks.append(
                [hit.recording.id for hit in archive.similar(scratch / "query.jpg", top=None)].index(clip.stem)
            )
    print(f"\nBy picture, among {len(clips)} clips: {ranks.count(0)} of {len(ranks)} frames find their own first.")


def fill(folder: Path, timelines: Path) -> None:
    """With copies of the English dev sets, a day's worth in each subfolder."""
    originals = [r for name in ("cable-news", "syntax", "datatalks") for r in Dataset(timelines / name / "dev")]
    lengths = [read_labels(recording.labels)[-1].end / 3600 for recording in originals if recording.labels]
    hours = 0.0
    for number, (recording, length) in enumerate(cycle(zip(originals, lengths, strict=True))):
        day = date(2016, 1, 1) + timedelta(days=number // 24)
        (folder / str(day)).mkdir(parents=True, exist_ok=True)
        for file in recording.files:
            name = f"CH{number % 4}_{day:%Y%m%d}_{number % 24:02}0000_Show{file.name.removeprefix(recording.stem)}"
            shutil.copyfile(file, folder / str(day) / name)
        if (hours := hours + length) >= HOURS:
            return


def speed(folder: Path, timelines: Path) -> None:
    """The median of five whole processes, once the index is made."""
    if not folder.exists():
        fill(folder, timelines)
    archive = Archive(folder)
    queries = (
        ["testing with mocks"],
        ["how to get a job in the data industry"],
        ["zebra mussels"],
        ["one of the things", "--exact"],
        ["hotel fire", "--channel", "CH1", "--from", "2016-01-10", "--label", "story"],
    )
    header = f"`search` over {HOURS:,} hours in {len(archive):,} segments", "seconds", "CPU s", "MB"
    runs = ([timing.command("search", *query, folder, cache=Cache().root) for _ in range(5)] for query in queries)
    rows = ((f"`{shlex.join(query)}`", *np.median(each, axis=0)) for query, each in zip(queries, runs, strict=True))
    timing.print_table(header, rows)


if __name__ == "__main__":
    parts = {"search": searching, "similar": resembling, "cluster": grouping, "news": news}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--only", choices=[*parts, "pictures"])
    parser.add_argument("--speed", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.speed:
        speed(arguments.speed, arguments.data / "timelines")
    else:
        with TemporaryDirectory() as temporary:
            for name, part in parts.items():
                if arguments.only in (None, name):
                    part(arguments.data / "timelines", arguments.split, Path(temporary))
            if arguments.only in (None, "pictures"):
                pictures(arguments.data / "media", Path(temporary))
