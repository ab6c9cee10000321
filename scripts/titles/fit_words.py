"""Print the weights of the two models of which words a title holds: python -m scripts.titles.fit_words DATA"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.titles import labels_and_sentences, unigrams
from cuefuse import Dataset
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage
from cuefuse_plugins.titlers.passages import passages_of, said_in, tokens_of
from scripts.titles.examples import SETS, chapters, labels


def alone(data: Path) -> Iterator[tuple[str, Passage]]:
    for name in ("syntax", "datatalks"):
        for segments, sentences in map(labels_and_sentences, Dataset(data / "timelines" / name / "train")):
            written = tokens_of(said_in(segments, sentences))
            yield from zip((s.title for s in segments), passages_of(written, Spelling(written, "en")), strict=True)


def in_context(data: Path) -> Iterator[tuple[str, Passage]]:
    for chapter in chapters(data, SETS[:2]):
        written = labels("labels.csv").get(chapter.key, {}).get("title")
        yield from ((title, chapter.digest.passage) for title in (written, *chapter.titles) if title)


def fitted(titled: Iterable[tuple[str, Passage]]) -> str:
    """Each title counts the same, however long it is."""
    evidence, in_title, weights = [], [], []
    for text, passage in titled:
        if title := unigrams(text):
            evidence.append(passage.evidence())
            in_title += [word in title for word in passage.counts]
            weights += [5 / max(title.total(), 5)] * len(passage.counts)
    model = LogisticRegression(solver="newton-cholesky").fit(np.vstack(evidence), in_title, sample_weight=weights)
    return f"WEIGHTS = np.array({model.coef_[0].round(3).tolist()})\nBIAS = {model.intercept_[0]:.3f}"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print(f"# keyphrases.py\n{fitted(alone(folder))}\n# salience.py\n{fitted(in_context(folder))}")
