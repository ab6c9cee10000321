"""Finds Whisper's weights by size, name or folder, in the form that CTranslate2 runs."""

import json
import re
from pathlib import Path
from typing import Any

from cuefuse import CuefuseError, fetch_weights, read_text
from cuefuse.toolkit.conversion import Tensors, converted, fill

SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v\d)?(-turbo)?")
FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
CONVERTED_FILES = ("config.json", "tokenizer.json", "model.bin")


def full_name(name: str) -> str:
    return f"openai/whisper-{name}" if SIZE.fullmatch(name) else name


def whisper_weights(name: str) -> Path:
    """The CTranslate2 folder for a size, a Hugging Face repository or an absolute folder, fetched if need be."""
    source = fetch_weights(full_name(name), files=FILES)
    is_converted = (source / "model.bin").is_file()
    if missing := [file for file in (CONVERTED_FILES if is_converted else FILES) if not (source / file).is_file()]:
        raise CuefuseError(f"{source}: not a Whisper model, since it lacks {', '.join(missing)}.")
    return source if is_converted else converted(source, _describe)


def _describe(source: Path, tensors: Tensors) -> Any:
    from ctranslate2.specs import WhisperSpec

    config, generation, tokenizer = (json.loads(read_text(source / file)) for file in FILES[:3])
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(config[size] for size in sizes))
    for side, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        side.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
        fill(side.layer_norm, tensors, f"{name}.layer_norm")
        for index, layer in enumerate(side.layer):
            _fill_layer(layer, tensors, f"{name}.layers.{index}")
    fill(spec.encoder.conv1, tensors, "model.encoder.conv1")
    fill(spec.encoder.conv2, tensors, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tensors["model.decoder.embed_tokens.weight"]

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{0.02 * step:.2f}|>" for step in range(config["vocab_size"] - len(vocabulary))]
    spec.register_vocabulary(vocabulary + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads")
    return spec


def _fill_layer(layer: Any, tensors: Tensors, name: str) -> None:
    own = f"{name}.self_attn"
    fill(layer.self_attention.layer_norm, tensors, f"{own}_layer_norm")
    fill(layer.self_attention.linear[0], tensors, f"{own}.q_proj", f"{own}.k_proj", f"{own}.v_proj")
    fill(layer.self_attention.linear[1], tensors, f"{own}.out_proj")
    if hasattr(layer, "attention"):
        cross = f"{name}.encoder_attn"
        fill(layer.attention.layer_norm, tensors, f"{cross}_layer_norm")
        fill(layer.attention.linear[0], tensors, f"{cross}.q_proj")
        fill(layer.attention.linear[1], tensors, f"{cross}.k_proj", f"{cross}.v_proj")
        fill(layer.attention.linear[2], tensors, f"{cross}.out_proj")
    fill(layer.ffn.layer_norm, tensors, f"{name}.final_layer_norm")
    fill(layer.ffn.linear_0, tensors, f"{name}.fc1")
    fill(layer.ffn.linear_1, tensors, f"{name}.fc2")
