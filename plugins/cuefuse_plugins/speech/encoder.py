"""A quicker encoder for Whisper on the processor: its later layers see every other frame, as its decoder does."""

from pathlib import Path

from cuefuse.toolkit.encoders import WHISPER, graph_of, stored, whisper_tokens
from cuefuse_plugins.speech.whisper_weights import whisper_weights

FULL_LAYERS = {"openai/whisper-base": 2, "openai/whisper-tiny": 2}
"""How many layers see every frame, as measured on base. Other models keep their own encoder."""
LAYOUT = 1
"""Raise it when the graph changes."""


def thinned_encoder(model: str) -> Path | None:
    """An ONNX network from a window's spectrogram to shape (750, width), kept beside the converted weights."""

    def written() -> bytes:
        with graph_of(model, family="whisper") as graph:
            tokens = whisper_tokens(graph, "mel", graph.tensor("model.encoder.embed_positions.weight"))
            for number in range(graph.config["encoder_layers"]):
                thins = number == FULL_LAYERS[model]
                tokens = graph.layer(tokens, f"model.encoder.layers.{number}", WHISPER, thins=thins)
            return graph.finished(["mel"], [graph.norm(tokens, "model.encoder.layer_norm")])

    if model not in FULL_LAYERS:
        return None
    return stored(whisper_weights(model) / f"encoder-{LAYOUT}-{FULL_LAYERS[model]}.onnx", written)
