"""Flan-T5 with a low-rank adapter, arranged to train quickly on one core.

Nothing is padded, the titles of a prompt share its encoding, and the frozen layers multiply in 8 bits both ways.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

RANK, FROZEN_LAYERS = 16, 8
"""The encoder's lowest layers are left as they are, so that no gradient has to pass through them."""
Tokens = Sequence[int]


def eight_bit(weight: Tensor) -> nn.Module:
    layer = torch.ao.nn.quantized.dynamic.Linear(weight.shape[1], weight.shape[0], bias_=False)
    scales, zeros = weight.abs().amax(1).double() / 127 + 1e-12, torch.zeros(len(weight), dtype=torch.long)
    layer.set_weight_bias(torch.quantize_per_channel(weight.contiguous(), scales, zeros, 0, torch.qint8), None)
    return layer


def by_rows(layer: nn.Module, rows: Tensor) -> Tensor:
    """The layer has one scale for all its input, and T5's rows differ in size by thousands of times."""
    sizes = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)) + 1e-20
    product: Tensor = layer(rows / sizes)
    return product.mul_(sizes)


class AdaptedProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, low: Tensor, up: Tensor, layer: "Adapted") -> Tensor:
        context.layer = layer
        context.save_for_backward(low, up)
        return by_rows(layer.frozen, rows).addmm_(low, up.T)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        (gradient,), (low, up) = gradients, context.saved_tensors
        return by_rows(context.layer.transposed, gradient), gradient @ up, gradient.T @ low, None


class Adapted(nn.Module):
    """A frozen linear layer, with a low-rank change if it is `trained`."""

    def __init__(self, weight: Tensor, *, trained: bool) -> None:
        super().__init__()
        self.frozen, self.transposed = eight_bit(weight), eight_bit(weight.T) if trained else None
        if trained:
            self.down = nn.Parameter(torch.randn(RANK, weight.shape[1]) / weight.shape[1] ** 0.5)
            self.up = nn.Parameter(torch.zeros(len(weight), RANK))

    def forward(self, rows: Tensor) -> Tensor:
        if self.transposed is None:
            return by_rows(self.frozen, rows)
        product: Tensor = AdaptedProduct.apply(rows, rows @ self.down.T, self.up, self)
        return product


def adapt(model: Any) -> dict[str, nn.Parameter]:
    """Freeze the model, add the adapter to it, and return the adapter's parameters."""
    model.requires_grad_(False).eval()
    for number, block in enumerate([*model.encoder.block, *model.decoder.block]):
        for module in list(block.modules()):
            for name, layer in list(module.named_children()):
                if isinstance(layer, nn.Linear):
                    setattr(module, name, Adapted(layer.weight.data, trained=number >= FROZEN_LAYERS))
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def attend(layer: Any, rows: Tensor, memory: Tensor, biases: Sequence[Tensor]) -> Tensor:
    """Each example's bias, of shape (heads, its rows, its rows of memory), says which rows are its own."""

    def apart(projected: Tensor, axis: int) -> tuple[Tensor, ...]:
        heads = projected.unflatten(1, (layer.n_heads, -1)).transpose(0, 1)
        return heads.split([bias.shape[axis] for bias in biases], 1)

    parts = zip(biases, apart(layer.q(rows), 1), apart(layer.k(memory), 2), apart(layer.v(memory), 2), strict=True)
    mixed = [(torch.baddbmm(bias, q, k.mT).softmax(-1) @ v).transpose(0, 1) for bias, q, k, v in parts]
    output: Tensor = layer.o(torch.cat(mixed).flatten(1))
    return output


def through(stack: Any, texts: Sequence[Sequence[Tokens]], memory: Sequence[Tensor] = ()) -> Tensor:
    """The states of each example's texts, end to end. No text sees another."""
    owners = [torch.repeat_interleave(torch.tensor(list(map(len, each)))) for each in texts]
    longest = max(map(len, owners))
    positions = stack.block[0].layer[0].SelfAttention.compute_bias(longest, longest)[0]
    if memory:
        positions = positions + torch.full((longest, longest), -torch.inf).triu(1)
    biases = [positions[:, : len(o), : len(o)].masked_fill(o[:, None] != o, -torch.inf) for o in owners]
    crossing = [torch.zeros(1, len(o), len(encoded)) for o, encoded in zip(owners, memory, strict=False)]
    rows = stack.embed_tokens(torch.tensor([*chain.from_iterable(chain.from_iterable(texts))]))
    for own, *cross, last in (block.layer for block in stack.block):
        normed = own.layer_norm(rows)
        rows = rows + attend(own.SelfAttention, normed, normed, biases)
        for layer in cross:
            rows = rows + attend(layer.EncDecAttention, layer.layer_norm(rows), torch.cat([*memory]), crossing)
        normed, dense = last.layer_norm(rows), last.DenseReluDense
        rows = rows + dense.wo(functional.gelu(dense.wi_0(normed)) * dense.wi_1(normed))
    states: Tensor = stack.final_layer_norm(rows)
    return states


def surprisals(model: Any, prompts: Sequence[Tokens], titles: Sequence[Sequence[Tokens]]) -> list[Tensor]:
    """For each prompt, minus the log-probability of each of its titles."""
    memory = through(model.encoder, [[prompt] for prompt in prompts]).split(list(map(len, prompts)))
    states = through(model.decoder, [[[0, *title[:-1]] for title in each] for each in titles], memory)
    every = [*chain.from_iterable(titles)]
    losses = functional.cross_entropy(model.lm_head(states), torch.tensor([*chain(*every)]), reduction="none")
    sums = torch.stack([part.sum() for part in losses.split(list(map(len, every)))])
    return list(sums.split(list(map(len, titles))))
