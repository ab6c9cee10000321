"""Finds Whisper's weights by size, name or folder, in the form that CTranslate2 runs."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from cuefuse import CuefuseError, fetch_weights, read_text
from cuefuse.toolkit.conversion import SHARD_INDEX, Tensors, converted, fill, tensor_files

_OPENAI = re.compile(r"(tiny|base|small|medium)(\.en)?|large-v\d(-turbo)?")
_DISTILLED = re.compile(r"distil-((small|medium)\.en|large-v\d(\.\d)?)")
_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo", "large-turbo": "large-v3-turbo"}
_VOCABULARIES = ("vocabulary.json", "vocabulary.txt")
_TOKENIZERS = {51864: "tiny.en", 51865: "tiny", 51866: "large-v3"}
"""By the size of its vocabulary, the model whose tokenizer a fine-tuned one was trained with."""


def full_name(name: str) -> str:
    """The repository of one of Whisper's own names. Any other name is left as it is."""
    size = _ALIASES.get(name, name)
    if _OPENAI.fullmatch(size):
        return f"openai/whisper-{size.removesuffix('-v1')}"
    return f"distil-whisper/{name}" if _DISTILLED.fullmatch(name) else name


def whisper_weights(name: str) -> Path:
    """The CTranslate2 folder for a size, a Hugging Face repository or an absolute folder, fetched if need be."""
    fetch = partial(fetch_weights, full_name(name), files=["config.json"])
    source = fetch()
    config = _read_json(source / "config.json")
    if "encoder_layers" not in config:  # which CTranslate2 keeps in model.bin
        fetch(optional=["model.bin", "tokenizer.json"])
        if not any((source / file).is_file() for file in _VOCABULARIES):
            fetch(optional=_VOCABULARIES)
        return _holding(source, "model.bin")
    fetch(optional=["generation_config.json", "tokenizer.json", "model.safetensors"])
    if not (source / "model.safetensors").is_file():
        fetch(optional=[SHARD_INDEX])
        fetch(optional=tensor_files(source))
    _holding(source, *tensor_files(source))
    tokenizer = tokenizer_of(source)
    return converted(source, partial(_describe, tokenizer), tokenizer=tokenizer)


def tokenizer_of(folder: Path) -> Path:
    """A model's own tokenizer, or else Whisper's of the same size, which fine-tuning and conversion often leave out."""
    if not (folder / "tokenizer.json").is_file():
        listed = next((folder / file for file in _VOCABULARIES if (folder / file).is_file()), None)
        if listed:  # a line for each token, and in JSON one for each bracket
            size = len(listed.read_bytes().splitlines()) - 2 * (listed.suffix == ".json")
        else:
            size = _read_json(folder / "config.json").get("vocab_size", 0)
        if size in _TOKENIZERS:
            folder = fetch_weights(full_name(_TOKENIZERS[size]), files=["tokenizer.json"])
    return _holding(folder, "tokenizer.json") / "tokenizer.json"


def _holding(folder: Path, *files: str) -> Path:
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise CuefuseError(
            f"{folder}: not a Whisper model in safetensors or CTranslate2 files, since it lacks {', '.join(missing)}."
        )
    return folder


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_text(_holding(path.parent, path.name) / path.name)))
    except (TypeError, ValueError) as error:
        raise CuefuseError(f"{path}: damaged, or not JSON settings.") from error


def _describe(tokenizer: Path, source: Path, tensors: Tensors) -> Any:
    from ctranslate2.specs import WhisperSpec

    config = _read_json(source / "config.json")
    if (source / "generation_config.json").is_file():
        config |= {key: value for key, value in _read_json(source / "generation_config.json").items() if value}
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers", "decoder_attention_heads")
    spec = WhisperSpec(*(config[size] for size in sizes))
    for side, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        side.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
        fill(side.layer_norm, tensors, f"{name}.layer_norm")
        for index, layer in enumerate(side.layer):
            _fill_layer(layer, tensors, f"{name}.layers.{index}")
    fill(spec.encoder.conv1, tensors, "model.encoder.conv1")
    fill(spec.encoder.conv2, tensors, "model.encoder.conv2")
    spec.decoder.embeddings.weight = tensors["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = tensors.get("proj_out.weight", spec.decoder.embeddings.weight)
    _fill_decoding(spec, config, tokenizer)
    return spec


def _fill_decoding(spec: Any, config: dict[str, Any], path: Path) -> None:
    """Fine-tuning often leaves these settings out. Each then follows from the tokenizer, as in OpenAI's own code."""
    import tokenizers
    from faster_whisper.tokenizer import Tokenizer

    stored = _read_json(path)
    ids = stored["model"]["vocab"] | {token["content"]: token["id"] for token in stored["added_tokens"]}
    vocabulary = sorted(ids, key=ids.__getitem__)
    timestamps = [f"<|{0.02 * step:.2f}|>" for step in range(config["vocab_size"] - len(vocabulary))]
    spec.register_vocabulary(vocabulary + timestamps)
    tokenizer = Tokenizer(tokenizers.Tokenizer.from_file(str(path)), multilingual=False)
    controls = [tokenizer.sot, *range(tokenizer.translate, tokenizer.no_timestamps)]
    spec.config.suppress_ids = config.get("suppress_tokens") or [*tokenizer.non_speech_tokens, *controls]
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or [*tokenizer.encode(" "), tokenizer.eot]
    spec.config.lang_ids = list(range(tokenizer.sot + 1, tokenizer.translate))
    layers, heads = config["decoder_layers"], range(config["decoder_attention_heads"])
    # A distilled model may still list the heads of its teacher's layers.
    listed = [[layer, head] for layer, head in config.get("alignment_heads") or () if layer < layers]
    spec.config.alignment_heads = listed or [[layer, head] for layer in range(layers // 2, layers) for head in heads]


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
