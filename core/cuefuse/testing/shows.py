"""Made-up labelled transcripts, to test and learn with. They say nothing of accuracy on real shows."""

import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuefuse.base.files import write_text
from cuefuse.io.exchange.writing import render
from cuefuse.timeline.segments import Segment, Segments
from cuefuse.timeline.tracks import Text

TOPICS = {
    "Harbour": "harbour ferry cargo dock tide crane sailors pier",
    "Election": "election ballot voters council mayor turnout campaign polls",
    "Storm": "storm rain flood wind forecast river thunder warning",
    "Football": "football goal striker league keeper match penalty coach",
    "Hospital": "hospital nurses ward patients surgery doctors clinic vaccine",
    "Harvest": "harvest wheat farmers tractor barley orchard drought fields",
}
OPENINGS = ("In other news, the", "Turning now to the", "Meanwhile, the")


def write_show(
    folder: str | os.PathLike[str], name: str, *, seed: int, stories: int = 5, pause: float = 2.0, shift: float = 0.0
) -> Path:
    """Write NAME.vtt and NAME.chapters.csv, and return the first.

    Each of up to six stories has its own words, and opens on a stock phrase after `pause` more seconds of silence.
    Everything is `shift` seconds late.
    """
    rng = random.Random(seed)
    time, starts, ends, texts = shift + 0.5, [], [], []
    segments: list[Segment] = []
    for title in rng.sample(sorted(TOPICS), stories):
        if segments:
            segments[-1] = replace(segments[-1], end=time)
        opening = time if segments else 0.0
        for sentence in range(rng.randint(9, 14)):
            words = " ".join(rng.choices(TOPICS[title].split(), k=7))
            starts.append(time)
            ends.append(time + rng.choice((3.0, 3.5, 4.0)))
            texts.append(f"{'The' if sentence else rng.choice(OPENINGS)} {words}.")
            time = ends[-1] + rng.choice((0.125, 0.25, 0.5))
        segments.append(Segment(opening, ends[-1], title=title))
        time += pause
    write_text(Path(folder, f"{name}.chapters.csv"), render(Segments(segments), "csv"))
    write_text(Path(folder, f"{name}.vtt"), render(Text(np.array(starts), np.array(ends), texts), "vtt"))
    return Path(folder, f"{name}.vtt")


def write_shows(folder: str | os.PathLike[str], count: int = 4, *, pause: float = 2.0) -> Path:
    """Write show0, show1 and so on, and return the folder."""
    for seed in range(count):
        write_show(folder, f"show{seed}", seed=seed, pause=pause)
    return Path(folder)
