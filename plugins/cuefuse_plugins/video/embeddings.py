"""What the picture shows, as DINOv2 sees it: the whole frame, and the largest face."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Floats, Frames, Gives, Inputs, Series, Track, Want, WeightsName, fetch_weights
from cuefuse.toolkit import networks
from cuefuse.toolkit.encoders import FILES, Block, graph_of
from cuefuse_plugins.video.faces import face_finder
from cuefuse_plugins.video.movement import LOOKS
from cuefuse_plugins.video.stills import without_bars

FACE_PATCHES = (8, 8)
SMALLEST_FACE = 0.18
"""As a share of the picture's shorter side. A smaller face has too few pixels to show an expression."""
NEW_PICTURE = 25
"""The mean difference between two thumbnails, in levels of 255, beyond which they show different things."""
BLOCK = Block(
    attention_norm="norm1",
    query="attention.attention.query",
    key="attention.attention.key",
    value="attention.attention.value",
    attention_out="attention.output.dense",
    dense_norm="norm2",
    dense_in="mlp.fc1",
    dense_out="mlp.fc2",
    attention_gain="layer_scale1.lambda1",
    dense_gain="layer_scale2.lambda1",
)
Patches = Annotated[int, Field(ge=2, le=40)]


class Seeing(Extractor):
    """An extractor that shows frames to DINOv2. At their default rate, all share one decode with `movement`."""

    model: WeightsName = Field("facebook/dinov2-small", description="A DINOv2 model on Hugging Face, or its folder.")
    every: float = Field(
        2.0, ge=0.2, le=3600, description="Seconds from one row to the next; half as many if the picture has changed."
    )

    def wants(self) -> Sequence[Want]:
        return [Frames(width=320, rate=LOOKS if self.every <= 2 else 2 / self.every)]

    def download(self) -> None:
        fetch_weights(self.model, files=FILES)

    def measures_like(self, other: Self) -> bool:
        same = self.model_copy(update={"model": other.model, "every": other.every}) == other
        return same and networks.could_be_same(self.model, other.model)

    def pictures(self, inputs: Inputs) -> Iterator[tuple[float, Array]]:
        """The frames that are worth a row, without their black bars."""
        last, shown = -math.inf, np.zeros(1)
        for frame in inputs.frames():
            if (halves := (frame.time + 1e-3) // (self.every / 2)) > last:
                thumbnail = networks.resized(frame.pixels, (16, 9)).astype(float)
                if halves > last + 1 or np.abs(thumbnail - shown).mean() > NEW_PICTURE:
                    last, shown = halves, thumbnail
                    yield frame.time, without_bars(frame.pixels)


class PictureEmbeddings(Seeing):
    """Pretrained features of the whole frame: DINOv2's summary token and the mean of its patches."""

    name = "picture_embeddings"
    patches: tuple[Patches, Patches] = Field(
        (14, 9), description="The frame is stretched to so many patches of 14 pixels, across and down."
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "picture", "what is seen")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        encoder, rows = _encoder(self.model, 1, inputs.threads), {}
        for time, pixels in self.pictures(inputs):
            tokens = encoder.tokens(pixels, self.patches)
            rows[time] = np.r_[tokens[0], tokens[1:].mean(axis=0)]
        return {self.name: Series(list(rows), np.array(list(rows.values())))} if rows else {}


class FaceEmbeddings(Seeing):
    """Pretrained features of the largest face, NaN where there is none: its eyes' half and its mouth's half.

    They come from the middle of DINOv2, whose last layers say more of who it is than of the expression.
    """

    name = "face_embeddings"

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "picture", "the look of the face")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        import cv2

        encoder, faces_in, rows = _encoder(self.model, 0.5, inputs.threads), face_finder(SMALLEST_FACE), {}
        for time, pixels in self.pictures(inputs):
            rows[time] = np.full(2 * encoder.width, np.nan)
            for left, top, side, _ in faces_in(pixels)[:1]:
                size, centre = (round(0.9 * side), round(side)), (left + side / 2, top + 0.55 * side)
                tokens = encoder.tokens(cv2.getRectSubPix(np.ascontiguousarray(pixels), size, centre), FACE_PATCHES)
                rows[time] = tokens[1:].reshape(2, -1, encoder.width).mean(axis=1).ravel()
        return {self.name: Series(list(rows), np.array(list(rows.values())))} if rows else {}


class _Encoder:
    """DINOv2, as far as a share `depth` of its layers."""

    def __init__(self, model: str, depth: float, threads: int) -> None:
        with graph_of(model, family="dinov2") as graph:
            self.width, self._patch = graph.config["hidden_size"], graph.config["patch_size"]
            weights = graph.weight_and_bias("embeddings.patch_embeddings.projection")
            patches = graph.node("Conv", "pixels", *weights, strides=[self._patch] * 2)
            tokens = graph.node("Transpose", graph.node("Reshape", patches, np.array([self.width, -1])))
            tokens = graph.node("Concat", graph.tensor("embeddings.cls_token")[0], tokens, axis=0)
            tokens = graph.node("Add", tokens, "places")
            for number in range(round(depth * graph.config["num_hidden_layers"])):
                tokens = graph.layer(tokens, f"encoder.layer.{number}", BLOCK)
            self._trained_places = graph.tensor("embeddings.position_embeddings")[0]
            network = graph.finished(["pixels", "places"], [graph.norm(tokens, "layernorm")])
        self._network, self._places = networks.session(network, threads=threads), cache(self._places_for)

    def _places_for(self, patches: tuple[int, int]) -> Floats:
        """The position vectors, which were trained for a larger grid."""
        import cv2

        summary, grid = self._trained_places[:1], self._trained_places[1:].T
        planes = np.ascontiguousarray(grid).reshape(self.width, math.isqrt(grid.shape[1]), -1)
        resized = [cv2.resize(plane, patches, interpolation=cv2.INTER_CUBIC).ravel() for plane in planes]
        return np.vstack([summary, np.transpose(resized)])

    def tokens(self, pixels: Array, patches: tuple[int, int]) -> Floats:
        """Shape (tokens, width): the summary token, and then the patches row by row."""
        planes = networks.planes(networks.resized(pixels, (patches[0] * self._patch, patches[1] * self._patch)))
        return np.asarray(self._network.run(None, {"pixels": planes[None], "places": self._places(patches)})[0])


_encoder = lru_cache(maxsize=2)(_Encoder)
