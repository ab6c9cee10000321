"""A language model alone and fused, on 20 episodes of unseen shows: python -m benchmarks.llm DATA FOLDER

The first run writes the exact prompts to FOLDER as NAME.prompt.txt. Have a model answer each, blind, in NAME.json.
Once every answer is there, a run replays them and scores the result.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import print_table
from benchmarks.titles import rouge_1
from cuefuse import (
    Counts,
    Dataset,
    LanguageModel,
    Recording,
    Segment,
    Segmenter,
    Segments,
    Text,
    boundary_counts,
    extract,
    read_labels,
)
from cuefuse.base.digests import key_of

EPISODES, TOLERANCE = 20, 15.0


class Replayed(LanguageModel):
    """Answers from the files in the folder that its name starts with."""

    def ask(self, prompt: str, schema: Mapping[str, Any]) -> str:
        answer = Path(self.name.partition(os.pathsep)[0], f"{key_of(prompt)[:8]}.json")
        answer.with_suffix(".prompt.txt").write_text(prompt, encoding="utf-8")
        return answer.read_text(encoding="utf-8") if answer.exists() else '{"chapters": [{"line": 1, "title": ""}]}'


def episodes(data: Path) -> list[Recording]:
    """The first of each show, then the second of each, and so on."""
    shows = defaultdict(list)
    for recording in Dataset(data / "timelines" / "shows" / "dev"):
        shows[recording.group].append(recording)
    return [recording for turn in zip_longest(*shows.values()) for recording in turn if recording][:EPISODES]


def proposed(recording: Recording) -> Segments:
    chapters = extract(recording, "llm_chapters")
    assert isinstance(chapters, Text)
    return Segments(map(Segment, chapters.starts, chapters.ends, chapters.labels, chapters.texts))


def title_scores(truth: Segments, found: Segments) -> list[float]:
    """Each true title against that of the found segment which shares most time with it."""
    return [
        rouge_1(max(found, key=lambda s: min(s.end, true.end) - max(s.start, true.start)).title, true.title)
        for true in truth
        if true.title
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    data, folder = vars(parser.parse_args()).values()
    folder.mkdir(parents=True, exist_ok=True)
    # Replies are cached by the model's name, so the name changes with the answers.
    answers = key_of([path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.json"))])
    llm = Replayed(f"{folder}{os.pathsep}{answers}", "http://localhost")
    recordings = [replace(recording, llm=llm) for recording in episodes(data)]
    alone = list(map(proposed, recordings))
    if (missing := len(list(folder.glob("*.prompt.txt"))) - len(list(folder.glob("*.json")))) > 0:
        raise SystemExit(f"{missing} prompts in {folder} have no answer yet.")
    segmenter = Segmenter(pipeline="chapters")
    results = {
        "chapters": [segmenter.segment(replace(recording, llm=None)) for recording in recordings],
        "the language model alone": alone,
        "fused": list(map(segmenter.segment, recordings)),
    }
    rows = []
    for name, found in results.items():
        counts, titles = defaultdict(list), defaultdict(list)
        for recording, segments in zip(recordings, found, strict=True):
            truth = read_labels(recording.labels or "")
            counts[recording.group].append(boundary_counts(truth, segments, tolerance=TOLERANCE))
            titles[recording.group] += title_scores(truth, segments)
        f1 = np.mean([Counts.pooled(show).f1 for show in counts.values()])
        rows.append((name, f"{f1:.3f}", f"{np.mean(list(map(np.mean, titles.values()))):.3f}"))
    print_table(("mean over shows", "boundary F1", "title ROUGE-1"), rows)


if __name__ == "__main__":
    main()
