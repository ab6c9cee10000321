"""The weights by which `auto` tells news from talk."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from cuefuse import Floats, Recording
from cuefuse_plugins.text import genre
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from cuefuse_plugins.text.sentence_encoder import encode
from scripts.examples import part, text_track
from scripts.sponsor_reads import ADS

ENGLISH = {"cable-news": 50, ADS: 50, "shows": 50, "ami": 10, "datatalks": 10, "syntax": 10}
MULTILINGUAL = {"cable-news": 50, ADS: 50, "cctv-news": 50, "shows-zh": 50, "engineering-kiosk": 4}
"""The most recordings that are taken of each set."""


def _sample(data: Path, name: str, most: int) -> Iterator[Recording]:
    """No more than a few of each show, so that no show's topics stand for talk."""
    taken: Counter[str] = Counter()
    for recording in part(data, name, "train"):
        if taken[recording.group] < (1 if name == "shows-zh" else 4) and taken.total() < most:
            taken[recording.group] += 1
            yield recording


def _weights(data: Path, model: str, sets: Mapping[str, int], *, threshold: float) -> Floats:
    """Logistic regression on single sentences, with news and talk weighed equally. The bias comes last."""
    texts: list[str] = []
    is_news: list[bool] = []
    for name, most in sets.items():
        for recording in _sample(data, name, most):
            texts += genre.sample_of(text_track(recording, "sentences"))
            is_news += ["news" in name] * (len(texts) - len(is_news))
    fitted = LogisticRegression(C=10, class_weight="balanced").fit(encode(model, texts), is_news)
    return np.asarray(np.r_[fitted.coef_[0], fitted.intercept_ - threshold], dtype=np.float32)


def fit_genre(data: Path) -> None:
    # Talk about crime, politics or history also scores above 0, though lower than news does.
    # Each threshold lies between the two, as they score when their show is held out.
    english = _weights(data, ENGLISH_MODEL, ENGLISH, threshold=1.3)
    multilingual = _weights(data, MULTILINGUAL_MODEL, MULTILINGUAL, threshold=1.0)
    np.savez(genre.WEIGHTS, english=english, multilingual=multilingual)
