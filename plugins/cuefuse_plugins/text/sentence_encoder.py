"""A sentence-transformers model run on CTranslate2, with no torch."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse import CuefuseError, Floats, fetch_weights, read_text
from cuefuse.toolkit.conversion import Tensors, converted, fill

FILES = ("config.json", "tokenizer.json", "model.safetensors")
LONGEST = 128
"""Tokens read of each sentence."""
BATCH = 256
"""Tokens encoded at a time. Larger batches fall out of the processor's cache."""


def bert_spec(folder: Path, tensors: Tensors) -> Any:
    from ctranslate2 import specs

    config = json.loads(read_text(folder / "config.json"))
    if config["model_type"] != "bert":
        raise ValueError(f"a BERT model is needed, not {config['model_type']}")
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensors["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = tensors["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = tensors["embeddings.position_embeddings.weight"]
    fill(encoder.layernorm_embedding, tensors, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        fill(attention.linear[0], tensors, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        fill(attention.linear[1], tensors, f"{name}.attention.output.dense")
        fill(attention.layer_norm, tensors, f"{name}.attention.output.LayerNorm")
        fill(layer.ffn.linear_0, tensors, f"{name}.intermediate.dense")
        fill(layer.ffn.linear_1, tensors, f"{name}.output.dense")
        fill(layer.ffn.layer_norm, tensors, f"{name}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])  # it is only given numbers
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def encoder_folder(model: str, adapter: Path | None = None) -> Path:
    """The converted weights of a `WeightsName`, fetched and converted on first use."""
    return converted(fetch_weights(model, files=FILES), bert_spec, adapter=adapter)


@lru_cache(maxsize=2)
def load_encoder(folder: Path, threads: int) -> tuple[Any, Any]:
    """A tokenizer and its encoder."""
    from ctranslate2 import Encoder
    from tokenizers import Tokenizer

    encoder = Encoder(str(folder), compute_type="int8", inter_threads=threads, intra_threads=1)
    path = folder / "tokenizer.json"
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise CuefuseError(f"{path}: not a tokenizer ({error}).") from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST)
    return tokenizer, encoder


def encode(model: str, texts: Sequence[str], *, threads: int = 1) -> Floats:
    """Unit vectors of shape (texts, dimensions), for one text or more. Each depends on its own text alone."""
    tokenizer, encoder = load_encoder(encoder_folder(model), threads)
    tokens = {text: tokenizer.encode(text).ids for text in dict.fromkeys(texts)}
    batches: list[list[str]] = []
    # Texts of one length need no padding.
    for length, same in groupby(sorted(tokens, key=lambda text: len(tokens[text])), key=lambda text: len(tokens[text])):
        alike, size = list(same), BATCH // length
        batches += [alike[first : first + size] for first in range(0, len(alike), size)]

    def pooled(batch: list[str]) -> Floats:
        means = np.array(encoder.forward_batch([tokens[text] for text in batch]).last_hidden_state).mean(axis=1)
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))

    vectors: dict[str, Floats] = {}
    with ThreadPoolExecutor(threads) as pool:
        for batch, rows in zip(batches, pool.map(pooled, batches), strict=True):
            vectors.update(zip(batch, rows, strict=True))
    return np.array([vectors[text] for text in texts])
