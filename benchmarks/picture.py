"""The picture cues on real clips, and anchors in spliced programmes: python -m benchmarks.picture DATA [PROGRAMME...]

A programme is a video with a NAME.chapters.csv beside it, in which every story opens on the anchor.
"""

import argparse
import random
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from cuefuse import STORY, Array, Frames, Pipeline, Recording, Segment, Segments, Spans, Text, extract
from cuefuse.evaluation.boundaries import match_times
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.spans import second_counts
from cuefuse.extraction.cache import Cache
from cuefuse.io.exchange.reading import read_labels
from cuefuse.io.media.file import Media
from tests.synthetic import write_video

CUES = ("faces", "anchor", "logo", "sports", "colours", "texture")
RATE = 5


def clips(media: Path) -> None:
    counts: dict[str, list[Counts]] = {"anchor": [], "sports": []}
    for scenes in sorted((media / "tv-clips").glob("*.scenes.csv")):
        (clip,) = scenes.parent.glob(scenes.name.replace("scenes.csv", "[mt][ps]*"))
        for label, parts in counts.items():
            track = extract(clip, label)
            found = Segments(Segment(start, end, label) for start, end in zip(track.starts, track.stops, strict=True))
            parts.append(second_counts(read_labels(scenes), found, label))
    print("| track | precision, by the second | recall |\n|---|---|---|")
    for label, parts in counts.items():
        print(f"| `{label}` | {Counts.pooled(parts).precision:.3f} | {Counts.pooled(parts).recall:.3f} |")
    began = time.process_time()
    text = extract(media / "tv-clips" / "cnbc.mp4", "screen_text")
    assert isinstance(text, Text)
    headlines = [row for row, role in zip(text.texts, text.labels, strict=True) if role == "headline"]
    wanted = (media / "tv-clips" / "cnbc.chyron.csv").read_text().splitlines()[1].split(",", 2)[2]
    print(f"\nHeadline exact: {headlines == [wanted]} ({time.process_time() - began:.1f} CPU s). {headlines}\n")


def openings(anchor: Spans, stories: Array) -> str:
    hits = round(match_times(stories, anchor.starts, tolerance=0.5).recall * len(stories))
    return f"{hits} of {len(stories)} | {len(anchor) - hits}"


def programme(path: Path, cache: Cache) -> None:
    recording = Recording.from_path(path)
    assert recording.labels
    extraction = Pipeline(extractors={"stills": {"shortest": 3}}).extraction(cache)
    extraction.run(recording, ["shots"])
    began = time.process_time()
    anchor = extraction.run(recording, CUES).required("anchor", Spans)
    stories = np.array([segment.start for segment in read_labels(recording.labels) if segment.label == STORY])
    print(f"| {path.name} | {openings(anchor, stories)} | {time.process_time() - began:.1f} |", flush=True)


def two_presenters(media: Path, scratch: Path, seeds: int = 4) -> None:
    """Two presenters and two framings take turns over nine stories, three of which go back to an interviewee."""

    def frames(name: str, start: float = 0.0, end: float = 30.0) -> list[Array]:
        stream = Media(media / name).stream([Frames(rate=RATE)], over=np.array([[start, end]]))
        return [cv2.resize(frame.pixels, (320, 180)) for (frame,) in stream]  # type: ignore[union-attr]

    presenters = [frames(f"tv-clips/anchor_{name}.mp4") for name in ("bbc", "aljazeera", "desk_inset")]
    presenters += [frames("tv-clips/dd_malayalam.mp4", 20, 50), frames("tv-clips/cnbc.mp4", 0, 4)]
    guests = [
        frames("shots/news.mp4", 15.2, 28.6),
        frames("shots/news.mp4", 28.8, 42.6),
        frames("tv-clips/cnbc.mp4", 4.2),
    ]
    footage = [frames("shots/soccer.mp4"), frames("shots/bikes.mp4"), frames("tv-clips/dd_malayalam.mp4", 0, 18)]
    for seed in range(seeds):
        rng = random.Random(seed)

        def some(clip: list[Array], shortest: float, longest: float, rng: random.Random = rng) -> list[Array]:
            first = rng.randrange(len(clip))
            return list(islice(cycle(clip + clip[::-1]), first, first + round(RATE * rng.uniform(shortest, longest))))

        pair, pictures, stories = rng.sample(presenters, 2), [], []
        for story in range(9):
            stories.append(len(pictures) / RATE)
            opening = some(pair[story % 2], 5, 12)
            pictures += [cv2.resize(p[:135, 50:290], (320, 180)) for p in opening] if story % 3 == 2 else opening
            for _ in range(2 if story % 3 == 1 else 0):
                pictures += some(rng.choice(footage), 8, 12) + some(guests[story // 3], 6, 14)
            pictures += some(rng.choice(footage), 10, 20)
        anchor = extract(write_video(scratch / f"{seed}.mp4", pictures, fps=RATE, gop=2 * RATE), "anchor")
        assert isinstance(anchor, Spans)
        print(f"| two presenters, seed {seed} | {openings(anchor, np.array(stories))} | |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("programmes", type=Path, nargs="*")
    arguments = parser.parse_args()
    clips(arguments.data / "media")
    print(
        "| programme | openings found | other anchor shots | CPU s of all cues but shots and text |\n|---|---|---|---|"
    )
    with TemporaryDirectory() as temporary:
        two_presenters(arguments.data / "media", Path(temporary))
        for video in arguments.programmes:
            programme(video, Cache(Path(temporary, "cache")))
