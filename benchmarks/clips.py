"""The `events` preset on whole clips, by the number of examples of each class; or with --speed, its extraction."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cuefuse
from benchmarks.timing import print_table, timed
from cuefuse.fusion.folds import Splitter

PIPELINE = Path(__file__).parents[1] / "examples" / "clips.yaml"
SIZES = (1, 3, 10, None)


def accuracies(pipeline: cuefuse.Pipeline, examples: list[cuefuse.Example]) -> list[float]:
    """On the folds of `evaluate`. Each fold draws its own few examples, from the other folds' groups."""
    labels = np.array([example.labels[0].label for example in examples])
    numbers = (np.unique(names, return_inverse=True)[1] for names in ([e.group for e in examples], labels))
    hits = np.zeros(len(SIZES))
    for seed, (train, test) in enumerate(Splitter(*numbers).split()):
        order = np.random.default_rng(seed).permutation(train)
        for column, size in enumerate(SIZES):
            drawn = np.concatenate([order[labels[order] == label][:size] for label in np.unique(labels)])
            model = pipeline.fit([examples[index] for index in np.sort(drawn)])
            hits[column] += sum(model.segment(examples[index].tracks)[0].label == labels[index] for index in test)
    return list(hits / len(examples))


def speed(pipeline: cuefuse.Pipeline, file: Path) -> list[object]:
    with TemporaryDirectory() as empty:
        extraction = pipeline.extraction(cuefuse.Cache(Path(empty)))
        tracks, seconds, cpu = timed(extraction.run, cuefuse.Recording.from_path(file), pipeline.extracted_tracks())
    return [file.name, tracks.duration, tracks.duration / seconds, cpu / tracks.duration]


def main(data: Path, *options: str) -> None:
    pipeline = cuefuse.Pipeline.load(PIPELINE)
    if "--speed" in options:
        names = ("cricket.mp4", "cnbc.mp4", "dd_malayalam.mp4", "prosieben_adbreak.ts", "anchor_bbc.mp4")
        rows = (speed(pipeline, data / "media" / "tv-clips" / name) for name in names)
        print_table(["file (the first also loads the models)", "seconds", "times real time", "CPU s a second"], rows)
    else:
        sets = ("esc10", "javased")
        rows = ([name, *accuracies(pipeline, pipeline.examples(data / "clips" / name))] for name in sets)
        print_table(["set", *(str(size or "all") for size in SIZES)], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
