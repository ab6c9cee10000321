"""Model-labelled chapters, titles and sponsor reads for some episodes of the timeline sets.

A large language model read each transcript, a sentence a line, without seeing the show's own marks. It opened each
chapter on the sentence that turns to a new topic, titled it in two to seven words, and marked paid reads, scripted or
talked through, as `commercial`. Where it read only the first part of a long episode, the rest is `unknown`.

The files hold times and titles, and no transcripts. The `train` files are for fitting. The `dev` files are only for
scoring sponsor reads, which the shows leave unmarked: boundaries and titles are scored against the shows' own.
"""

import csv
from itertools import groupby
from pathlib import Path

from cuefuse import Segment, Segments


def model_labels(name: str, part: str) -> dict[str, Segments]:
    """The labels of a set's `train` or `dev` part, by recording id. Empty where there are none."""
    path = Path(__file__).with_name(f"{name}.{part}.csv")
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        return {
            recording: Segments(Segment(float(r["start"]), float(r["end"]), r["label"], r["title"]) for r in rows)
            for recording, rows in groupby(csv.DictReader(file), lambda row: row["id"])
        }
