"""A sentence encoder, fine-tuned to read a stretch of talk and say which of its sentences open a chapter."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Needs, Says, Series, Text, Track, Want
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL
from cuefuse_plugins.text.sentence_encoder import encoder_folder, load_encoder

ADAPTER = Path(__file__).with_suffix(".npz")
WINDOW, STRIDE, SENTENCE = 256, 170, 60
"""In tokens: what is read at once, the step to the next window, and the most that is read of a sentence."""


class MarkedTokens(NamedTuple):
    """A recording's tokens, and the sentence of each. A mark opens every sentence, and tells a change of speaker."""

    ids: Array
    owners: Array

    @classmethod
    def of(cls, tokenizer: Any, texts: Sequence[str], speakers: Sequence[str]) -> Self:
        new_speaker, same_speaker = tokenizer.encode("").ids
        turns = [bool(speakers) and at > 0 and speakers[at] != speakers[at - 1] for at in range(len(texts))]
        rows = [
            [new_speaker if is_turn else same_speaker, *tokenizer.encode(text).ids[1:-1][:SENTENCE]]
            for text, is_turn in zip(texts, turns, strict=True)
        ]
        return cls(np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows))))

    def window(self, first: int) -> slice:
        first = max(0, min(first, len(self.ids) - WINDOW))
        return slice(first, first + WINDOW)


def pooling(owners: Array) -> Floats:
    """Weights of shape (sentences, tokens) for a window: half on a sentence's first token, half spread over all."""
    own = np.unique(owners)[:, None] == owners
    return np.asarray((own / own.sum(axis=1, keepdims=True) + own * (np.diff(owners, prepend=-1) > 0)) / 2, np.float32)


class ChapterTagger(Extractor):
    """The log-odds that each English sentence opens a chapter, from a small model that reads the talk around it."""

    name = "chapter_tagger"

    def provides(self) -> Sequence[Gives]:
        says = Says("the talk turns as it does where a chapter opens", "the talk runs on as it does within a chapter")
        return [Gives("chapter_odds", Series, "words", "the turn of the talk", (says,))]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def download(self) -> None:
        encoder_folder(ENGLISH_MODEL, ADAPTER)

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        if (sentences.meta.get("language") or "en") != "en":
            return {}
        tokenizer, encoder = load_encoder(encoder_folder(ENGLISH_MODEL, ADAPTER), inputs.threads)
        with np.load(ADAPTER) as parts:
            head, bias = parts["head.weight"], parts["head.bias"]
        tokens = MarkedTokens.of(tokenizer, sentences.texts, sentences.speakers)
        windows = [tokens.window(first) for first in range(0, max(len(tokens.ids) - WINDOW, 0) + STRIDE, STRIDE)]

        def tagged(window: slice) -> Floats:
            states = np.array(encoder.forward_batch([tokens.ids[window].tolist()]).last_hidden_state)[0]
            return np.asarray(pooling(tokens.owners[window]) @ (states * head).sum(axis=1) + bias)

        openings = np.flatnonzero(np.diff(tokens.owners, prepend=-1))
        totals, weights = np.zeros((2, len(sentences)))
        with ThreadPoolExecutor(inputs.threads) as pool:
            for window, log_odds in zip(windows, pool.map(tagged, windows), strict=True):
                rows = np.unique(tokens.owners[window])
                # A window knows most about the sentences in its middle.
                trust = np.minimum(openings[rows] - window.start, window.stop - openings[rows]).clip(min=0.25) ** 2
                totals[rows] += trust * log_odds
                weights[rows] += trust
        series = Series(sentences.starts, (totals / weights)[:, None], ("log_odds",), examined=sentences.examined)
        return {"chapter_odds": series}
