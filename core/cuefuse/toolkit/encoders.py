"""Writes a transformer encoder as an ONNX graph, from its safetensors. This is what lets it run with no torch."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import read_text, replacing
from cuefuse.base.weights import fetch_weights

FILES = ("config.json", "model.safetensors")


class Block(NamedTuple):
    """What a family of models calls the parts of a layer. A gain scales what a half of the layer adds."""

    attention_norm: str
    query: str
    key: str
    value: str
    attention_out: str
    dense_norm: str
    dense_in: str
    dense_out: str
    attention_gain: str = ""
    dense_gain: str = ""

    def under(self, prefix: str) -> "Block":
        return Block(*(part and f"{prefix}.{part}" for part in self))


WHISPER = Block(
    attention_norm="self_attn_layer_norm",
    query="self_attn.q_proj",
    key="self_attn.k_proj",
    value="self_attn.v_proj",
    attention_out="self_attn.out_proj",
    dense_norm="final_layer_norm",
    dense_in="fc1",
    dense_out="fc2",
)
RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


class Graph:
    """Each method adds nodes, and returns the name of their result. Tokens have the shape (tokens, width)."""

    def __init__(self, config: dict[str, Any], tensors: Any) -> None:
        self.config, self._tensors = config, tensors
        self._heads = config.get("encoder_attention_heads") or config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-5)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        return self.nodes(operator, *inputs, results=1, **attributes)[0]

    def nodes(self, operator: str, *inputs: str | Array, results: int, **attributes: Any) -> list[str]:
        from onnx import helper

        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        made = [f"n{len(self._nodes)}.{number}" for number in range(results)]
        self._nodes.append(helper.make_node(operator, names, made, name=made[0], **attributes))
        return made

    def _constant(self, values: Array) -> str:
        from onnx import numpy_helper

        self._constants.append(numpy_helper.from_array(np.asarray(values), name := f"c{len(self._constants)}"))
        return name

    def tensor(self, name: str) -> Array:
        return np.asarray(self._tensors.get_tensor(name), np.float32)

    def weight_and_bias(self, name: str) -> tuple[Array, Array]:
        weight = self.tensor(f"{name}.weight")
        has_bias = f"{name}.bias" in self._tensors.keys()  # noqa: SIM118 - it is no mapping
        return weight, self.tensor(f"{name}.bias") if has_bias else np.zeros(len(weight), np.float32)

    def norm(self, tokens: str, name: str) -> str:
        return self.node("LayerNormalization", tokens, *self.weight_and_bias(name), epsilon=self._epsilon)

    def linear(self, tokens: str, name: str, gain: str = "") -> str:
        weight, bias = self.weight_and_bias(name)
        if gain:
            weight, bias = weight * self.tensor(gain)[:, None], bias * self.tensor(gain)
        return self.product(tokens, weight, bias)

    def product(self, tokens: str, weight: Array, bias: Array) -> str:
        """A linear layer in eight bits. Each token has its own scale, since a few hold huge values."""
        # Weights keep to seven bits, or their products would overflow on x86 processors without VNNI.
        steps = np.abs(weight).max(axis=1) / 63 + np.float32(1e-12)
        largest = self.node("ReduceMax", self.node("Abs", tokens), np.array([1]))
        scaled = self.node("Div", tokens, self.node("Max", largest, np.array(1e-12, np.float32)))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        rounded = self.node("QuantizeLinear", scaled, step, zero)
        product = self.node("MatMulInteger", rounded, np.rint(weight / steps[:, None]).astype(np.int8).T, zero)
        exact = self.node("Mul", self.node("Cast", product, to=1), largest)
        return self.node("Add", self.node("Mul", exact, steps * step), bias)

    def layer(self, tokens: str, prefix: str, block: Block, *, thins: bool = False) -> str:
        """Attention and then a dense network, each normalised before and added to its input.

        A layer that `thins` attends to all tokens, and passes on one for each pair. Their mean keeps more than either.
        """
        names = block.under(prefix)
        asking = seen = self.norm(tokens, names.attention_norm)
        if thins:
            pairs = self.node("Reshape", tokens, np.array([-1, 2, len(self.tensor(f"{names.attention_norm}.weight"))]))
            tokens = self.node("ReduceMean", pairs, np.array([1]), keepdims=0)
            asking = self.norm(tokens, names.attention_norm)
        parts = ((asking, names.query), (seen, names.key), (seen, names.value))
        three = [self.node("Unsqueeze", self.linear(*part), np.array([0])) for part in parts]
        attended = self.node("MultiHeadAttention", *three, num_heads=self._heads, domain=RUNTIME)
        joined = self.node("Squeeze", attended, np.array([0]))
        tokens = self.node("Add", tokens, self.linear(joined, names.attention_out, names.attention_gain))
        return self.dense(tokens, prefix, block)

    def dense(self, tokens: str, prefix: str, block: Block) -> str:
        """The second half of a layer."""
        names = block.under(prefix)
        hidden = self.node("Gelu", self.linear(self.norm(tokens, names.dense_norm), names.dense_in))
        return self.node("Add", tokens, self.linear(hidden, names.dense_out, names.dense_gain))

    def finished(self, inputs: Sequence[str], outputs: Sequence[str]) -> bytes:
        from onnx import TensorProto, helper

        def declared(names: Sequence[str]) -> list[Any]:
            return [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]

        graph = helper.make_graph(self._nodes, "encoder", declared(inputs), declared(outputs), self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        return bytes(model.SerializeToString())


def whisper_tokens(graph: Graph, mel: str, places: str | Array) -> str:
    """What Whisper's first layer is given, from a spectrogram of shape (1, bands, frames) and the position vectors."""
    for stride in (1, 2):
        weights = graph.weight_and_bias(f"model.encoder.conv{stride}")
        mel = graph.node("Gelu", graph.node("Conv", mel, *weights, pads=[1, 1], strides=[stride]))
    return graph.node("Add", graph.node("Transpose", graph.node("Squeeze", mel, np.array([0]))), places)


def stored(path: Path, written: Callable[[], bytes]) -> Path:
    """A network's file, which is written on first use."""
    if not path.is_file():
        with replacing(path) as scratch:
            scratch.write_bytes(written())
    return path


@contextmanager
def graph_of(name: str, *, family: str) -> Iterator[Graph]:
    """An empty graph with the weights of a `WeightsName` to hand. `family` is the `model_type` that they must have."""
    from safetensors import SafetensorError, safe_open

    folder = fetch_weights(name, files=FILES)
    try:
        config = json.loads(read_text(folder / FILES[0]))
        if config["model_type"] != family:
            raise ValueError(f"it is a {config['model_type']} model")
        with safe_open(folder / FILES[1], "np") as tensors:
            yield Graph(config, tensors)
    except CuefuseError:
        raise
    except (KeyError, TypeError, ValueError, OSError, SafetensorError) as error:
        raise CuefuseError(f"{name}: damaged, or not a {family} model ({error}).") from error
