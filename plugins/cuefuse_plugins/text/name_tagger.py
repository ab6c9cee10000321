"""A BERT model that tags names, run on CTranslate2, with no torch."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cuefuse import CuefuseError, fetch_weights, read_text
from cuefuse.toolkit.conversion import Tensors, converted
from cuefuse_plugins.text.sentence_encoder import bert_spec

FILES = ("config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors")
LONGEST = 256
"""Tokens read of each text."""


class Mention(NamedTuple):
    """`start` and `end` are places in the text. `kind` is the model's own word, such as PER."""

    start: int
    end: int
    kind: str
    probability: float


def tagger_folders(model: str) -> tuple[Path, Path]:
    """The weights as they were fetched, and as converted."""
    source = fetch_weights(model, files=FILES)
    return source, converted(source, _spec, tokenizer=source / "vocab.txt")


def _spec(folder: Path, tensors: Tensors) -> Any:
    return bert_spec(folder, {name.removeprefix("bert."): tensor for name, tensor in tensors.items()})


class Tagger:
    def __init__(self, source: Path, folder: Path, threads: int) -> None:
        from ctranslate2 import Encoder
        from safetensors import safe_open
        from tokenizers import BertWordPieceTokenizer

        try:
            self._tags: dict[str, str] = json.loads(read_text(source / "config.json"))["id2label"]
            is_uncased = json.loads(read_text(source / "tokenizer_config.json")).get("do_lower_case", True)
            self._tokenizer = BertWordPieceTokenizer(str(source / "vocab.txt"), lowercase=is_uncased)
            with safe_open(source / "model.safetensors", "numpy") as tensors:
                self._weight, self._bias = (tensors.get_tensor(f"classifier.{part}") for part in ("weight", "bias"))
        except Exception as error:  # the libraries raise nothing narrower
            raise CuefuseError(f"{source}: damaged, or not a model that tags names ({error!r}).") from error
        self._tokenizer.enable_truncation(LONGEST)
        self._kinds = np.array([self._tags[str(number)][2:] for number in range(len(self._bias))])
        self._encoder = Encoder(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)

    def mentions(self, text: str) -> list[Mention]:
        """Each is as probable as the least sure of its words is to be in a name of that kind."""
        found: list[Mention] = []
        is_open = False
        for start, end, tag, probability in self._words(text):
            kind = tag[2:]
            if kind and is_open and found[-1].kind == kind and (tag[0] == "I" or found[-1].end == start):
                found[-1] = Mention(found[-1].start, end, kind, min(probability, found[-1].probability))
            elif kind:
                found.append(Mention(start, end, kind, probability))
            is_open = bool(kind)
        return found

    def _words(self, text: str) -> Iterator[tuple[int, int, str, float]]:
        """A word has the tag of its first piece."""
        encoded: Any = self._tokenizer.encode(text)
        states = np.array(self._encoder.forward_batch([encoded.ids]).last_hidden_state)[0]
        odds = states @ self._weight.T + self._bias
        chances = np.exp(odds - odds.max(axis=1, keepdims=True))
        kinds = self._kinds
        for word in dict.fromkeys(word for word in encoded.word_ids if word is not None):
            row = chances[encoded.word_to_tokens(word)[0]]
            best = int(row.argmax())
            start, end = encoded.word_to_chars(word)
            yield start, end, self._tags[str(best)], float(row[kinds == kinds[best]].sum() / row.sum())


_tagger = lru_cache(maxsize=1)(Tagger)


def mentions_in(model: str, texts: Sequence[str], *, threads: int = 1) -> list[list[Mention]]:
    if not texts:
        return []
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(_tagger(*tagger_folders(model), threads).mentions, texts))
