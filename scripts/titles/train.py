"""Fit the title generator's adapter: python -m scripts.titles.train EXAMPLES.jsonl ADAPTER.npz

It needs torch and transformers. `scripts.titles.examples` writes the examples.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, T5ForConditionalGeneration

from cuefuse.base.weights import PINNED
from cuefuse_plugins.titlers.generator import LONGEST_PROMPT, WEIGHTS
from scripts.titles.network import Tokens, adapt, surprisals

BATCH, AT_ONCE, WARM_UP = 8, 4, 10
"""Examples of a step, those of them that fit the processor's cache together, and steps."""
PREFERENCE, SHARPNESS = 3.0, 4.0
"""The weight of the verdicts against the titles, and the log-odds of a draft for each unit of its score."""


class Example(NamedTuple):
    prompt: Tokens
    titles: list[Tokens]
    fit: list[Tokens]
    unfit: list[Tokens]


def read_examples(path: Path, tokenizer: Any) -> list[Example]:
    return [
        Example(
            tokenizer.encode(row["prompt"], truncation=True, max_length=LONGEST_PROMPT),
            *([tokenizer.encode(text) for text in row[kind]] for kind in ("titles", "fit", "unfit")),
        )
        for row in map(json.loads, path.read_text("utf-8").splitlines())
    ]


def losses_of(example: Example, surprisal: Tensor) -> Tensor:
    """The mean surprisal of its titles, and that of choosing a good title by the score that the beam search uses."""
    written, good = len(example.titles), len(example.titles) + len(example.fit)
    lengths = torch.tensor([len(title) for title in (*example.titles, *example.fit, *example.unfit)])
    scores = -SHARPNESS * surprisal / lengths
    return torch.stack([surprisal[:written].mean(), scores.logsumexp(0) - scores[:good].logsumexp(0)])


def train(arguments: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)
    random.seed(0)
    torch.manual_seed(0)
    examples = read_examples(arguments.examples, AutoTokenizer.from_pretrained(WEIGHTS, revision=PINNED[WEIGHTS]))
    random.shuffle(examples)
    model = T5ForConditionalGeneration.from_pretrained(WEIGHTS, revision=PINNED[WEIGHTS])
    adapter = adapt(model)
    start = dict(np.load(arguments.start)) if arguments.start else {}
    for name, part in start.items():
        adapter[name].data.copy_(torch.tensor(part))
    optimiser = torch.optim.AdamW(adapter.values(), betas=(0.9, 0.98), fused=True)
    steps, recent = len(examples) // BATCH, []
    for step, rate in enumerate(np.linspace(*arguments.rates, steps).tolist(), 1):
        for first in range((step - 1) * BATCH, step * BATCH, AT_ONCE):
            some = examples[first : first + AT_ONCE]
            found = surprisals(model, [e.prompt for e in some], [[*e.titles, *e.fit, *e.unfit] for e in some])
            losses = torch.stack(list(map(losses_of, some, found))).mean(0)
            (losses[0] + PREFERENCE * losses[1]).backward()
            recent.append(losses.tolist())
        nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP, 1)
        optimiser.step()
        optimiser.zero_grad()
        if step % 20 == 0 or step == steps:
            print(f"step {step} of {steps}: losses {np.mean(recent, axis=0).round(2)}", flush=True)
            parts = {name: part.detach().half().numpy() for name, part in adapter.items()}
            # Halfway back to the start, the titles of held-out shows are nearer to the shows' own.
            np.savez(arguments.adapter, **{name: (part + start.get(name, part)) / 2 for name, part in parts.items()})
            recent.clear()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--rates", type=float, nargs=2, default=(1.5e-3, 5e-4), help="learning rates, first and last")
    train(parser.parse_args())
