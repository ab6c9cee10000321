"""Shot boundaries beside PySceneDetect: their accuracy, and the time of a whole process on any videos named.

    python -m benchmarks.shots DATA [VIDEO...]

Needs PySceneDetect, which is not a dependency of cuefuse.
"""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from scenedetect import AdaptiveDetector, detect

import cuefuse
from benchmarks.sound import Truth, labelled
from benchmarks.timing import command, print_table, python

SCENEDETECT = "import sys; from scenedetect import AdaptiveDetector, detect; detect(sys.argv[1], AdaptiveDetector())"
TOLERANCE = 0.1 + 1e-3  # the labels are in milliseconds
LABELLED_BY_PEOPLE = ("bikes", "news", "ngc", "soccer")

DETECTORS: dict[str, Callable[[Path], Sequence[float]]] = {
    "cuefuse": lambda path: cuefuse.extract(path, "shots").starts[1:].tolist(),
    "PySceneDetect Adaptive": lambda path: [start.seconds for start, _ in detect(str(path), AdaptiveDetector())[1:]],
}


def hits(truth: Truth, found: Sequence[float]) -> int:
    """How many transitions have a boundary of their own. Serving the earliest end first matches the most."""
    free = sorted(found)
    for start, end, _ in sorted(truth, key=lambda row: row[1]):
        if near := [time for time in free if start - TOLERANCE <= time <= end + TOLERANCE]:
            free.remove(near[0])
    return len(found) - len(free)


def accuracy(media: Path) -> Iterator[tuple[object, ...]]:
    clips = [clip for folder in ("shots", "tv-clips") for clip in labelled(media / folder, "transitions")]
    for title, by_people in ("labelled by people", True), ("model-labelled", False):
        chosen = [(path, truth) for path, truth in clips if (path.stem in LABELLED_BY_PEOPLE) == by_people]
        true = sum(len(truth) for _, truth in chosen)
        for name, boundaries in DETECTORS.items():
            found = [(truth, boundaries(path)) for path, truth in chosen]
            right, claimed = sum(hits(*pair) for pair in found), sum(len(times) for _, times in found)
            yield (
                f"{len(chosen)} clips, {title}",
                name,
                f"{right} of {true}",
                claimed - right,
                2 * right / (true + claimed),
            )


def speed(videos: Sequence[Path]) -> Iterator[tuple[object, ...]]:
    for video in videos:
        ours, peer = command("extract", video, "shots"), python("-c", SCENEDETECT, video)
        yield video.name, ours.seconds, peer.seconds, peer.seconds / ours.seconds, peer.cpu_seconds / ours.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("videos", type=Path, nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CUEFUSE_CACHE"] = cache
        print_table(["set", "detector", "found", "false", "F1"], accuracy(arguments.data / "media"))
    if arguments.videos:
        print()
        print_table(
            ["video", "cuefuse, s", "PySceneDetect, s", "times as fast", "by CPU time"], speed(arguments.videos)
        )


if __name__ == "__main__":
    main()
