"""T5 weights, described for CTranslate2."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse import read_text
from cuefuse.toolkit.conversion import Tensors


def _attention(spec: Any, tensors: Tensors, layer: str, kind: str, fused: tuple[str, ...]) -> None:
    spec.queries_scale = 1.0
    spec.layer_norm.gamma = tensors[f"{layer}.layer_norm.weight"]
    for linear, parts in zip(spec.linear, fused, strict=True):
        linear.weight = np.concatenate([tensors[f"{layer}.{kind}.{part}.weight"] for part in parts])


def fill_stack(spec: Any, tensors: Tensors, name: str, farthest: int) -> None:
    """Set the weights of the "encoder" or the "decoder", but for its embeddings."""
    spec.scale_embeddings = False
    spec.layer_norm.gamma = tensors[f"{name}.final_layer_norm.weight"]
    positions = tensors[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(spec.layer):
        block = f"{name}.block.{number}.layer"
        _attention(layer.self_attention, tensors, f"{block}.0", "SelfAttention", ("qkv", "o"))
        layer.self_attention.relative_attention_bias = positions
        layer.self_attention.relative_attention_max_distance = np.int32(farthest)
        if name == "decoder":
            _attention(layer.attention, tensors, f"{block}.1", "EncDecAttention", ("q", "kv", "o"))
        last = f"{block}.{2 if name == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = tensors[f"{last}.layer_norm.weight"]
        layer.ffn.linear_0.weight = tensors[f"{last}.DenseReluDense.wi_0.weight"]
        layer.ffn.linear_0_noact.weight = tensors[f"{last}.DenseReluDense.wi_1.weight"]
        layer.ffn.linear_1.weight = tensors[f"{last}.DenseReluDense.wo.weight"]


def t5_spec(folder: Path, tensors: Tensors) -> Any:
    """The spec of a model of the Flan-T5 family."""
    from ctranslate2 import specs

    config = json.loads(read_text(folder / "config.json"))
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    for name in ("encoder", "decoder"):
        fill_stack(getattr(spec, name), tensors, name, config["relative_attention_max_distance"])
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = tensors["shared.weight"]
    spec.decoder.projection.weight = tensors["lm_head.weight"]
    pieces = [piece for piece, _ in json.loads(read_text(folder / "tokenizer.json"))["model"]["vocab"]]
    pieces += [f"<unused_{number}>" for number in range(len(pieces), config["vocab_size"])]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    return spec
