"""Fit the title generator's adapter: python -m scripts.titles.train EXAMPLES.jsonl ADAPTER.npz

It needs torch and transformers. `scripts.titles.examples` writes the examples. Only the decoder is adapted, so each
prompt is encoded once, by the same 8-bit encoder that the titler runs.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2 import Encoder, specs
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration

from cuefuse import fetch_weights
from cuefuse.base.weights import PINNED
from cuefuse.toolkit.conversion import Tensors, converted
from cuefuse_plugins.titlers.generator import FILES, WEIGHTS
from cuefuse_plugins.titlers.t5 import fill_stack

RANK, BATCH, WARM_UP, PADDING = 16, 8, 8, -100

Example = tuple[tuple[int, ...], list[int]]
"""The tokens of a prompt and of its title."""


class Adapted(nn.Module):
    """A linear layer with a low-rank change."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight
        self.down = nn.Parameter(torch.randn(RANK, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        return torch.addmm(rows @ self.weight.T, rows @ self.down.T, self.up.T).unflatten(0, inputs.shape[:-1])


def adapt(model: Any) -> dict[str, nn.Parameter]:
    """Freeze the model, add the adapter to it, and return the adapter's parameters."""
    model.requires_grad_(False).eval()
    for module in list(model.decoder.block.modules()):
        for name, layer in list(module.named_children()):
            if isinstance(layer, nn.Linear):
                setattr(module, name, Adapted(layer))
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def frozen_encoder(config: Any) -> Callable[[tuple[int, ...]], Tensor]:
    def describe(folder: Path, tensors: Tensors) -> Any:
        encoder = specs.TransformerEncoderSpec(
            config.num_layers,
            config.num_heads,
            activation=specs.Activation.GELUTanh,
            ffn_glu=True,
            relative_attention_bias=True,
            rms_norm=True,
        )
        fill_stack(encoder, tensors, "encoder", config.relative_attention_max_distance)
        encoder.embeddings[0].weight = tensors["shared.weight"]
        spec = specs.TransformerEncoderModelSpec(encoder)
        spec.register_vocabulary([str(number) for number in range(config.vocab_size)])
        spec.config.unk_token = "2"
        return spec

    folder = converted(fetch_weights(WEIGHTS, files=FILES), describe, variant="encoder")
    encoder = Encoder(str(folder), compute_type="int8", intra_threads=torch.get_num_threads())
    return cache(lambda prompt: torch.tensor(np.array(encoder.forward_batch([prompt]).last_hidden_state)[0]).half())


def loss_of(model: Any, encoded: list[Tensor], titles: list[list[int]]) -> Tensor:
    """The mean loss of a title. That of a token would favour the batches of short titles."""
    states = pad_sequence(encoded, batch_first=True).float()
    present = torch.arange(states.shape[1]) < torch.tensor([[len(each)] for each in encoded])
    labels = pad_sequence(list(map(torch.tensor, titles)), batch_first=True, padding_value=PADDING)
    loss: Tensor = model(encoder_outputs=(states,), attention_mask=present, labels=labels, use_cache=False).loss
    return loss * sum(map(len, titles)) / BATCH


def batches(examples: list[Example]) -> Iterator[list[Example]]:
    """One shuffled pass. A batch's titles are of similar length, so that little time goes on padding."""
    shuffled = random.sample(examples, len(examples))
    for first in range(0, len(shuffled), 3 * BATCH):
        pool = sorted(shuffled[first : first + 3 * BATCH], key=lambda example: len(example[1]))
        starts = range(0, len(pool), BATCH)
        yield from (pool[start : start + BATCH] for start in random.sample(starts, len(starts)))


def train(arguments: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)
    random.seed(0)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(WEIGHTS, revision=PINNED[WEIGHTS])
    model = T5ForConditionalGeneration.from_pretrained(
        WEIGHTS, revision=PINNED[WEIGHTS], attn_implementation="eager", dense_act_fn="gelu_pytorch_tanh"
    )
    adapter, encode = adapt(model), frozen_encoder(model.config)
    start = dict(np.load(arguments.start)) if arguments.start else {}
    model.load_state_dict({name: torch.tensor(part) for name, part in start.items()}, strict=False)
    rows = map(json.loads, arguments.examples.read_text("utf-8").splitlines())
    examples = [(tuple(tokenizer.encode(row["prompt"])), tokenizer.encode(row["title"])) for row in rows]
    steps = [batch for _ in range(arguments.epochs) for batch in batches(examples)]
    optimiser = torch.optim.AdamW(adapter.values(), arguments.rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / WARM_UP, 1 - at / len(steps)))
    losses = []
    for step, batch in enumerate(steps, 1):
        loss = loss_of(model, [encode(prompt) for prompt, _ in batch], [title for _, title in batch])
        loss.backward()
        nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 10 == 0 or step == len(steps):
            print(f"step {step} of {len(steps)}: loss {np.mean(losses[-10:]):.2f}", flush=True)
            parts = {name: part.detach().half().numpy() for name, part in adapter.items()}
            # A second pass learns its examples by heart, so only half of its change is kept.
            np.savez(arguments.adapter, **{name: (part + start.get(name, part)) / 2 for name, part in parts.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--rate", type=float, default=1.5e-3)
    train(parser.parse_args())
