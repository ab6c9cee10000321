"""What the picture adds to `chapters` on narrated slides: python -m benchmarks.slides DATA

Whisper runs once on each course, unless it is cached or a transcript lies beside it.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from cuefuse import Counts, Dataset, Pipeline, Segment, Segments, boundary_counts, read_labels

TOLERANCE = 5.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    fused = Pipeline.load("chapters", overrides={"titlers": []})
    counts: dict[str, list[Counts]] = {}
    for recording in Dataset(parser.parse_args().data / "media" / "narrated-slides"):
        truth, slides = read_labels(recording.labels or ""), read_labels(recording.path.with_suffix(".slides.csv"))
        found = {
            "the words alone": fused.changed({"without": ["picture"]}).model.segment(recording),
            "cutting at every slide": Segments(Segment(slide.start, slide.end) for slide in slides),
            "`chapters`": fused.model.segment(recording),
        }
        for name, segments in found.items():
            counts.setdefault(name, []).append(boundary_counts(truth, segments, tolerance=TOLERANCE))
    rows = (
        (name, f"{np.mean([each.f1 for each in courses]):.3f}", f"{Counts.pooled(courses).f1:.3f}")
        for name, courses in counts.items()
    )
    print_table(("F1 at 5 s", "mean over courses", "pooled"), rows)


if __name__ == "__main__":
    main()
