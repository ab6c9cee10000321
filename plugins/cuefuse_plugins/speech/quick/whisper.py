"""The network itself. Words are timed from the attention of the search, so the decoder need not run again."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse import Array, Floats, read_text
from cuefuse.toolkit import networks
from cuefuse_plugins.speech.network import Alignment, Written
from cuefuse_plugins.speech.quick import search
from cuefuse_plugins.speech.quick.decoder import Decoder, Step


class QuickWhisper:
    bands, is_multilingual = 80, True

    def __init__(self, graphs: Sequence[Path], tokenizer: Any, *, threads: int) -> None:
        self._encoder, self._decoder = (networks.session(graph, threads=threads) for graph in graphs)
        self._config, self._tokenizer = json.loads(read_text(graphs[0].with_name("config.json"))), tokenizer
        self._end, self._opening = map(tokenizer.token_to_id, ("<|endoftext|>", "<|startoftranscript|>"))
        self._barred = np.zeros(tokenizer.get_vocab_size(), np.float32)
        self._barred[self._config["suppress_ids"]] = self._barred[self._end + 1 :] = -np.inf

    def encode(self, spectrograms: Sequence[Floats]) -> list[Floats]:
        heard: list[Floats] = []
        for at, spectrogram in enumerate(spectrograms):
            parts = self._encoder.run(None, {"mel": spectrogram})
            heard = heard or [np.empty((len(spectrograms), *part.shape), np.float32) for part in parts]
            for whole, part in zip(heard, parts, strict=True):
                whole[at] = part
        return heard

    def _prompted(self, heard: list[Floats], prompts: Array, count: int = 1) -> tuple[Decoder, Floats, Step]:
        """The decoder after the prompts, the logits after their opening token, and the step after their last."""
        decoder, length = Decoder(self._decoder, heard, self._config["alignment_heads"]), prompts.shape[1]
        barred = self._barred.copy()
        barred[self._config["suppress_ids_begin"]] = -np.inf
        sees = np.broadcast_to(np.tri(length, dtype=bool), (len(prompts), length, length))
        asked = np.array([prompts[0].tolist().index(self._opening), length - 1])
        step = decoder.step(prompts, np.arange(length), sees, asked=asked, barred=barred, count=count)
        return decoder, step.logits[:, 0], Step(*(part[:, 1:] for part in step))

    def languages(self, encoded: list[Floats]) -> list[dict[str, float]]:
        numbers = self._config["lang_ids"]
        _, logits, _ = self._prompted(encoded, np.full((len(encoded[0]), 1), self._opening))
        names = list(map(self._tokenizer.id_to_token, numbers))
        return [dict(zip(names, row, strict=True)) for row in _softmax(logits[:, numbers]).tolist()]

    def write(self, encoded: list[Floats], prompts: Sequence[list[int]], *, beam: int, most: int) -> list[Written]:
        decoder, logits, step = self._prompted(encoded, np.array(prompts), beam + 1)
        paths = search.searched(decoder, step, width=beam, most=most, end=self._end, barred=self._barred)
        no_speech = _softmax(logits)[:, prompts[0][-1] - 1]  # its token comes before that for no timestamps
        return [
            Written([token for token in path.tokens if token != self._end], chance, partial(_aligned, path))
            for path, chance in zip(paths, no_speech.tolist(), strict=True)
        ]


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _aligned(path: search.Path, tokens: list[int], frames: int) -> Alignment:
    """As in Whisper itself: each frame's attention is standardised over the tokens, smoothed, and followed in order."""
    attention = np.array(path.attention[: len(tokens) + 1], np.float32)[..., :frames]
    attention /= attention.sum(axis=2, keepdims=True) + 1e-9
    attention = (attention - attention.mean(axis=0)) / (attention.std(axis=0) + 1e-9)
    padded = np.pad(attention, ((0, 0), (0, 0), (1, 1)), "reflect")
    before, after = padded[..., :-2], padded[..., 2:]
    medians = np.clip(attention, np.minimum(before, after), np.maximum(before, after))
    firsts = first_frames(medians.mean(axis=1))
    return Alignment(np.append(firsts, frames - 1)[: len(tokens) + 1], np.exp(path.scores[: len(tokens)]))


def first_frames(merits: Floats) -> Array:
    """Dynamic time warping: where each row begins on the path from corner to corner that gathers most."""
    entries, totals = list[tuple[Floats, Floats]](), np.r_[0.0, np.full(merits.shape[1] - 1, -np.inf)]
    for row in merits.astype(float):
        # A row is entered from the frame above or, after the first, the one before it. It is then followed along.
        gathered = np.cumsum(row)
        reached = np.maximum(totals, np.r_[-np.inf, totals[:-1]]) if entries else totals
        entries.append((reached - gathered + row, totals))
        totals = np.maximum.accumulate(entries[-1][0]) + gathered
    firsts, last = [], merits.shape[1] - 1
    for entering, above in reversed(entries):
        firsts.append(first := int(entering[: last + 1].argmax()))
        last = first - int(first > 0 and above[first - 1] > above[first])
    return np.array(firsts[::-1])
