"""Whisper as two ONNX graphs: one hears a window, and the other takes a step of the search."""

from functools import partial
from pathlib import Path

import numpy as np

from cuefuse.toolkit.encoders import WHISPER, Graph, graph_of, stored, whisper_tokens
from cuefuse_plugins.speech.whisper_weights import whisper_weights

FULL_LAYERS = {"openai/whisper-base": 4, "openai/whisper-tiny": 2}
"""The models that run this way, and how many of the encoder's layers see every frame. With fewer, base errs more."""
LAYOUT = 3
"""Raise it when a graph changes."""
HEAD_WIDTH = 64
FLOAT, INT64 = 1, 7
"""ONNX's numbers for these types. Every input and output is a float, so whole numbers are cast."""


def quick_graphs(model: str) -> list[Path]:
    """The encoder and the decoder, kept beside the converted weights. Other models have none."""
    writers = {"encoder": _encoder, "decoder": _decoder} if model in FULL_LAYERS else {}
    return [
        stored(whisper_weights(model) / f"{part}-{LAYOUT}.onnx", partial(write, model))
        for part, write in writers.items()
    ]


def _encoder(model: str) -> bytes:
    """From `mel` to what each layer of the decoder reads: keys (heads, frames, 64) and values (heads, 64, frames)."""
    with graph_of(model, family="whisper") as graph:
        tokens = whisper_tokens(graph, "mel", graph.tensor("model.encoder.embed_positions.weight"))
        for number in range(graph.config["encoder_layers"]):
            tokens = graph.layer(tokens, f"model.encoder.layers.{number}", WHISPER, thins=number == FULL_LAYERS[model])
        tokens, heard = graph.norm(tokens, "model.encoder.layer_norm"), []
        for number in range(graph.config["decoder_layers"]):
            for part, axes in (("k", [1, 0, 2]), ("v", [1, 2, 0])):
                projected = graph.linear(tokens, f"model.decoder.layers.{number}.encoder_attn.{part}_proj")
                heads = graph.node("Reshape", projected, np.array([0, -1, HEAD_WIDTH]))
                heard.append(graph.node("Transpose", heads, perm=axes))
        return graph.finished(["mel"], heard)


def _decoder(model: str) -> bytes:
    """A few new `tokens` for each window, shape (windows, new), at their `places` in the text.

    The beams of a window share `said`, the keys and values of all its earlier tokens, and `mask` (windows, 1, earlier +
    new, new) says which each may see. So nothing is copied when one beam takes another's place.

    For the tokens that are `asked` about, it gives the logits, and the best `count` log-probabilities and their tokens
    once `barred` is added. Then come each layer's attention to the frames, and the new tokens' keys and values.
    """
    with graph_of(model, family="whisper") as graph:
        layers, node = range(graph.config["decoder_layers"]), graph.node
        shape = node("Concat", node("Shape", "tokens"), np.array([-1, HEAD_WIDTH]), axis=0)
        tokens, attention, said = _embedded(graph), [], list[str]()

        def in_heads(normed: str, name: str, axes: list[int]) -> str:
            return node("Transpose", node("Reshape", graph.linear(normed, name), shape), perm=axes)

        def queries(normed: str, name: str) -> str:
            """On the right of the product, since the left is read where it lies and the right is copied."""
            return node("Mul", in_heads(normed, f"{name}.q_proj", [0, 2, 3, 1]), np.array(HEAD_WIDTH**-0.5, np.float32))

        def added(attended: str, name: str) -> str:
            joined = node("Flatten", node("Transpose", attended, perm=[0, 3, 1, 2]), axis=2)
            return node("Add", tokens, graph.linear(joined, f"{name}.out_proj"))

        earlier = node("Shape", "said0", start=2, end=3)
        for number in layers:
            own, cross = (f"model.decoder.layers.{number}.{part}" for part in ("self_attn", "encoder_attn"))
            normed = graph.norm(tokens, f"{own}_layer_norm")
            asking = queries(normed, own)
            said += [in_heads(normed, f"{own}.k_proj", [0, 2, 1, 3]), in_heads(normed, f"{own}.v_proj", [0, 2, 3, 1])]
            scores = node("Concat", *(node("MatMul", keys, asking) for keys in (f"said{2 * number}", said[-2])), axis=2)
            weights = node("Softmax", node("Add", scores, "mask"), axis=2)
            old = node("MatMul", f"said{2 * number + 1}", node("Slice", weights, np.array([0]), earlier, np.array([2])))
            new = node("MatMul", said[-1], node("Slice", weights, earlier, np.array([2**31]), np.array([2])))
            tokens = added(node("Add", old, new), own)

            asking = queries(graph.norm(tokens, f"{cross}_layer_norm"), cross)
            attention.append(node("Softmax", node("MatMul", f"heard{2 * number}", asking), axis=2))
            tokens = added(node("MatMul", f"heard{2 * number + 1}", attention[-1]), cross)
            tokens = graph.dense(tokens, f"model.decoder.layers.{number}", WHISPER)

        asked = graph.norm(node("Gather", tokens, node("Cast", "asked", to=INT64)), "model.decoder.layer_norm")
        logits = graph.product(asked, *graph.weight_and_bias("model.decoder.embed_tokens"))
        allowed = node("LogSoftmax", node("Add", logits, "barred"))
        best, numbers = graph.nodes("TopK", allowed, node("Cast", "count", to=INT64), results=2)
        memories = [f"{name}{number}" for name in ("heard", "said") for number in range(2 * len(layers))]
        inputs = ["tokens", "places", "mask", "asked", "barred", "count", *memories]
        return graph.finished(inputs, [logits, best, node("Cast", numbers, to=FLOAT), *attention, *said])


def _embedded(graph: Graph) -> str:
    """The vectors of `tokens` at their `places`, shape (windows * new, width). The table is kept in eight bits."""
    node, table = graph.node, graph.tensor("model.decoder.embed_tokens.weight")
    steps, numbers = np.abs(table).max(axis=1, keepdims=True) / 127, node("Cast", "tokens", to=INT64)
    rounded = node("Cast", node("Gather", np.rint(table / steps).astype(np.int8), numbers), to=FLOAT)
    places = node("Gather", graph.tensor("model.decoder.embed_positions.weight"), node("Cast", "places", to=INT64))
    return node("Flatten", node("Add", node("Mul", rounded, node("Gather", steps, numbers)), places), axis=2)
