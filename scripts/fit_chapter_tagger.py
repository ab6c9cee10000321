"""Fine-tune a sentence encoder to tag the sentences that open chapters, and keep the change as an adapter.

    python -m scripts.fit_chapter_tagger DATA ADAPTER.npz

It needs torch and transformers, and a processor that multiplies in bfloat16.
"""

import argparse
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from cuefuse import Array, Floats, Segments, Text, intervals, read_labels
from cuefuse.base.weights import PINNED
from cuefuse.toolkit.targets import checked_boundaries, is_checked, opening_shares
from cuefuse.toolkit.tokens import normalise
from cuefuse_plugins.text.chapter_tagger import WINDOW, MarkedTokens, pooling
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL
from scripts.examples import part, text_track
from scripts.model_labels import model_labels
from scripts.sponsor_reads import ADS, HOLED

SETS = ("shows", "syntax", "datatalks", "ami", ADS)
OWN_MARKS = {
    **dict.fromkeys(HOLED, (0.5, 4)),
    "wan-show": (0.4, 4),
    "crash-course-psychology": (0.5, 2.5),
    "syntax": (0.6, 2.5),
    "datatalks": (0.6, 1.5),
    "ami": (0.4, 2.5),
    "shows": (1.5, 2.5),
}
"""By show, or else by set: how often each of its own marks is shown in a pass, and by how many seconds it errs."""
MODEL_LABELS = 1.5, 1
BATCHES, AT_ONCE, WARM_UP, RANK = 3, 4, 30, 48
RANDOM_WINDOWS, UNPUNCTUATED, WITHOUT_SPEAKERS = 0.6, 0.15, 0.3
SIDE_TASK, NEAR = 0.3, 15
"""The weight of learning how soon a boundary follows or precedes each sentence, and the seconds that count as soon."""


@dataclass
class Episode:
    sentences: Text
    labels: Segments
    showings: float
    spread: float
    tokens: dict[tuple[bool, bool], MarkedTokens] = field(default_factory=dict)

    def __post_init__(self) -> None:
        starts = self.sentences.starts
        self.checked = is_checked(starts, self.labels)
        self.openings = np.unique(intervals.nearest(starts, checked_boundaries(self.labels)))
        after = starts[:, None] - starts[self.openings]
        sides = ((side * np.exp(-np.abs(after) / NEAR)).max(axis=1, initial=0) for side in (after < 0, after >= 0))
        self.targets = np.column_stack([opening_shares(starts, self.labels, spread=self.spread), *sides])

    def window(self, row: int, tokenizer: Any, rng: np.random.Generator) -> tuple[Array, Floats, Floats, Array]:
        """Some tokens around a sentence, their pooling, and the targets and weights of the sentences among them."""
        is_plain, is_unnamed = way = rng.random() < UNPUNCTUATED, rng.random() < WITHOUT_SPEAKERS
        if way not in self.tokens:
            texts = list(map(normalise, self.sentences.texts)) if is_plain else self.sentences.texts
            self.tokens[way] = MarkedTokens.of(tokenizer, texts, () if is_unnamed else self.sentences.speakers)
        tokens = self.tokens[way]
        window = tokens.window(int(np.searchsorted(tokens.owners, row) - rng.uniform(0.15, 0.8) * WINDOW))
        rows = np.unique(tokens.owners[window])
        return (
            tokens.ids[window],
            pooling(tokens.owners[window]),
            self.targets[rows],
            self.checked[rows] & (rows > rows[0]),
        )


def episodes(data: Path, held_out: Container[str]) -> Iterator[Episode]:
    for name in SETS:
        modelled = model_labels(name, "train")
        for recording in (each for each in part(data, name, "train") if each.group not in held_out):
            sentences = text_track(recording, "sentences")
            if sum(len(text) for text in sentences.texts) < 8 * WINDOW:
                continue
            if name in OWN_MARKS:
                marks = read_labels(recording.beside(".chapters.csv"))
                yield Episode(sentences, marks, *OWN_MARKS.get(recording.group or "", OWN_MARKS[name]))
            if recording.id in modelled:
                yield Episode(sentences, modelled[recording.id], *MODEL_LABELS)


def places(all_episodes: list[Episode], rng: np.random.Generator) -> Iterator[tuple[Episode, int]]:
    """Boundaries without end, in random order. Most are followed by any sentence of the same episode."""
    marks = [(episode, row) for episode in all_episodes for row in episode.openings]
    showings = np.array([episode.showings for episode, _ in marks])
    while True:
        for at in rng.permutation(np.repeat(np.arange(len(marks)), (showings + rng.random(len(marks))).astype(int))):
            episode, row = marks[at]
            yield episode, row
            if rng.random() < RANDOM_WINDOWS:
                yield episode, rng.choice(np.flatnonzero(episode.checked))


def adapter_of(before: dict[str, Tensor], after: dict[str, Tensor]) -> dict[str, Array]:
    """The change to each linear layer is kept at a low rank, and the small tensors' changes whole."""
    parts = {"head.weight": after.pop("head.weight")[0], "head.bias": after.pop("head.bias")[0]}
    for name, tensor in after.items():
        change = tensor - before[name]
        if change.ndim == 1:
            parts[name] = change
        else:
            left, sizes, right = torch.linalg.svd(change, full_matrices=False)
            layer, roots = name.removesuffix(".weight"), sizes[:RANK].sqrt()
            parts |= {f"{layer}.up": left[:, :RANK] * roots, f"{layer}.down": roots[:, None] * right[:RANK]}
    return {name: tensor.half().numpy() for name, tensor in parts.items()}


def encoder_with_head(name: str) -> Any:
    model = AutoModel.from_pretrained(name, revision=PINNED[name], attn_implementation="eager", add_pooling_layer=False)
    model.embeddings.requires_grad_(False)
    model.head = nn.Linear(model.config.hidden_size, 3)
    model.head.weight.data *= 0.3
    model.head.bias.data = torch.tensor([-3.5, -2.0, -2.0])
    return model.eval()


def train(arguments: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    rng, model = np.random.default_rng(0), encoder_with_head(ENGLISH_MODEL)
    tokenizer = AutoTokenizer.from_pretrained(ENGLISH_MODEL, revision=PINNED[ENGLISH_MODEL]).backend_tokenizer
    tokenizer.no_padding()
    stream = places(list(episodes(arguments.data, arguments.hold_out)), rng)
    # The passes run in bfloat16, and the small steps are summed in a copy of full precision.
    quick = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
    before, exact = ({name: tensor.detach().clone() for name, tensor in quick.items()} for _ in range(2))
    model.bfloat16()
    optimiser, recent = torch.optim.AdamW(exact.values(), betas=(0.9, 0.98), weight_decay=0, fused=True), []
    for step in range(1, arguments.steps + 1):
        for _ in range(BATCHES):
            windows = [episode.window(row, tokenizer, rng) for episode, row in islice(stream, AT_ONCE)]
            tagged = model.head(model(torch.tensor(np.array([ids for ids, *_ in windows]))).last_hidden_state).float()
            losses = torch.zeros(3)
            for log_odds, (_, *arrays) in zip(tagged, windows, strict=True):
                pool, targets, weights = (torch.tensor(array, dtype=torch.float32) for array in arrays)
                losses += weights @ functional.binary_cross_entropy_with_logits(
                    pool @ log_odds, targets, reduction="none"
                )
            (losses[0] + SIDE_TASK * losses[1:].sum()).backward()
            recent.append(losses.tolist())
        for name, tensor in exact.items():
            tensor.grad, quick[name].grad = quick[name].grad.float(), None
        nn.utils.clip_grad_norm_(exact.values(), 1.0)
        optimiser.param_groups[0]["lr"] = arguments.rate * min(step / WARM_UP, 1, 1.5 * (1 - step / arguments.steps))
        optimiser.step()
        for name, tensor in exact.items():
            quick[name].data.copy_(tensor)
        if step % 100 == 0:
            print(
                f"step {step} of {arguments.steps}: losses {(np.mean(recent, axis=0) / AT_ONCE).round(2)}", flush=True
            )
            recent.clear()
    np.savez(arguments.adapter, **adapter_of(before, exact))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--hold-out", nargs="+", default=(), metavar="SHOW", help="to choose settings on")
    train(parser.parse_args())
