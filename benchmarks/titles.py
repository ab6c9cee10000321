"""Titles for the true segments of two podcasts, against their own titles: python -m benchmarks.titles DATA [--fit]"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from cuefuse import Dataset, Segments, Text, Tracks, extract
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.phrases import Phrases, passages_of, said_in, tokens_of

SETS = ("syntax", "datatalks", "engineering-kiosk")
FITTED_ON = SETS[:2]


def unigrams(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def rouge_1(title: str, reference: str) -> float:
    """The F measure of shared words, without stemming."""
    ours, theirs = unigrams(title), unigrams(reference)
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def episodes(folder: Path) -> Iterator[tuple[Segments, Text]]:
    for recording in Dataset(folder):
        sentences = extract(recording, "sentences")
        assert isinstance(sentences, Text) and recording.labels
        yield read_labels(recording.labels), sentences


def compared(data: Path) -> Iterator[tuple[object, ...]]:
    for name in SETS:
        scores, spent, hours = [], 0.0, 0.0
        for segments, sentences in episodes(data / "timelines" / name / "dev"):
            began = time.process_time()
            titles = Phrases().titles({}, segments, Tracks({"sentences": sentences}, duration=segments[-1].end))
            spent, hours = spent + time.process_time() - began, hours + segments[-1].end / 3600
            for segment, title, said in zip(segments, titles, said_in(segments, sentences), strict=True):
                if segment.title:
                    scores.append((rouge_1("".join(said[:1]), segment.title), rouge_1(title, segment.title)))
        first, ours = np.transpose(scores)
        gain, margin = np.mean(ours - first), 1.96 * np.std(ours - first) / np.sqrt(len(ours))
        yield name, len(ours), f"{first.mean():.3f}", f"{ours.mean():.3f}", f"{gain:+.3f} ± {margin:.3f}", spent / hours


def fit(data: Path) -> None:
    """Print the weights of the word model. Each title counts the same, however long it is."""
    from sklearn.linear_model import LogisticRegression

    evidence, in_title, weights = [], [], []
    for name in FITTED_ON:
        for segments, sentences in episodes(data / "timelines" / name / "train"):
            written = tokens_of(said_in(segments, sentences))
            for segment, passage in zip(segments, passages_of(written, Spelling(written, "en")), strict=True):
                if title := unigrams(segment.title):
                    evidence.append(passage.evidence())
                    in_title += [word in title for word in passage.counts]
                    weights += [5 / max(title.total(), 5)] * len(passage.counts)
    model = LogisticRegression(max_iter=500).fit(np.vstack(evidence), in_title, sample_weight=weights)
    print(f"WEIGHTS = np.array({model.coef_[0].round(3).tolist()})\nBIAS = {model.intercept_[0]:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    if arguments.fit:
        fit(arguments.data)
    else:
        header = ["dev set", "titles", "first sentence", "`phrases`", "gain, 95% interval", "CPU seconds an hour"]
        print_table(header, compared(arguments.data))
