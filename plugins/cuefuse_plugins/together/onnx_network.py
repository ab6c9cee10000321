"""Any ONNX network for sound or pictures, as an extractor."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from cuefuse import (
    Array,
    CuefuseError,
    Extractor,
    Floats,
    Frames,
    Gives,
    Inputs,
    Needs,
    Series,
    Sound,
    TrackName,
    Want,
    WeightsName,
    suggestion,
)
from cuefuse.toolkit import networks
from cuefuse.toolkit.framing import framed, samples

MOST_COLUMNS = 8192
TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(float16)": np.float16}
Side = Annotated[int, Field(ge=8, le=2048)]
Level = Annotated[float, Field(ge=0, le=255)]
Spread = Annotated[float, Field(gt=0, le=255)]


class OnnxNetwork(Extractor):
    """Runs an ONNX network of your choice on windows of sound or on frames, and gives its output as a series.

    The network takes one input: samples from -1 to 1, or an RGB picture with its channels first or last. A network
    that takes bytes gets the pixels as they are.
    """

    name = "onnx"

    model: WeightsName = Field(description="An .onnx file, a folder, or a Hugging Face repository.")
    reads: Literal["sound", "frames"] = Field(description="What the network takes.")
    file: str = Field(
        "model.onnx",
        pattern=r"^\w[\w.-]*(/\w[\w.-]*)*$",
        max_length=200,
        description="The network's file in a folder or repository, such as onnx/model.onnx.",
    )
    track: TrackName = Field("onnx", description="The name of the series.")
    output: str | None = Field(None, max_length=200, description="The output to keep; by default the first.")
    pooling: Literal["mean", "max", "first", "none"] = Field(
        "mean", description="How the output's tokens, time steps or patches become one row; none lays them end to end."
    )
    every: float = Field(1.0, ge=0.02, le=3600, description="Seconds from one row to the next.")
    window: float | None = Field(None, ge=0.01, le=60, description="Seconds of sound in a row; by default `every`.")
    rate: int = Field(16_000, ge=4000, le=96_000, description="Samples of sound a second.")
    at: TrackName | None = Field(None, description="A track, such as stills, whose rows' starts pick the frames.")
    size: tuple[Side, Side] = Field(
        (224, 224), description="A frame's width and height, unless the network fixes them."
    )
    mean: tuple[Level, Level, Level] = Field(
        networks.IMAGENET_MEAN, description="Taken from red, green and blue, which run from 0 to 1."
    )
    deviation: tuple[Spread, Spread, Spread] = Field(networks.IMAGENET_DEVIATION, description="Then divides them.")

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.track, Series, "sound" if self.reads == "sound" else "picture")]

    def wants(self) -> Sequence[Want]:
        if self.reads == "sound":
            return [Sound(rate=self.rate)]
        width = max(self.size[0], 2 * self.size[1])
        return (
            [Needs(self.at), Frames(width=width, at=self.at)] if self.at else [Frames(width=width, rate=1 / self.every)]
        )

    def download(self) -> None:
        networks.self_contained(self.model, self.file)

    def measures_like(self, other: Self) -> bool:
        free = {"model", "every", "at"}
        same = self.model_dump(exclude=free) == other.model_dump(exclude=free)
        return same and networks.could_be_same(self.model, other.model)

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        with self._named_in_errors():
            network = _opened(networks.self_contained(self.model, self.file), inputs.threads)
        takes, outputs = network.get_inputs(), [output.name for output in network.get_outputs()]
        if len(takes) != 1:
            raise CuefuseError(f"{self.model}: takes {len(takes)} inputs, where only one can be given.")
        if self.output not in (None, *outputs):
            raise CuefuseError(f"{self.model}: has no output {self.output!r}. {suggestion(str(self.output), outputs)}")
        times, rows = [], []
        for time, given in (self._windows if self.reads == "sound" else self._pictures)(inputs, takes[0]):
            with self._named_in_errors():
                [result] = network.run([self.output or outputs[0]], {takes[0].name: given})
                rows.append(self._pooled(np.asarray(result, np.float32)))
            times.append(time)
        if len({len(row) for row in rows}) > 1:
            raise CuefuseError(f"{self.model}: its output differs in size from row to row.")
        return {self.track: Series(times, np.array(rows))} if rows else {}

    def _windows(self, inputs: Inputs, takes: Any) -> Iterator[tuple[float, Array]]:
        hop, length = round(self.every * self.rate), round(min(self.window or self.every, 60) * self.rate)
        lead = max(length - hop, 0) // 2  # a row stands until the next, so its window is centred on that stretch
        batches = framed(samples(inputs), length=length, hop=hop, lead=lead)
        for number, window in enumerate(window for batch in batches for window in batch):
            shape = [1] * (len(takes.shape or "..") - 1) + [length]
            yield number * hop / self.rate, window.reshape(shape).astype(TYPES.get(takes.type, np.float32))

    def _pictures(self, inputs: Inputs, takes: Any) -> Iterator[tuple[float, Array]]:
        shape = takes.shape or [1, 3, None, None]
        channels_last = shape[-1] == 3
        sides = (shape[-3:-1] if channels_last else shape[-2:])[::-1]
        is_fixed = len(sides) == 2 and all(isinstance(side, int) and 0 < side <= 2048 for side in sides)
        for frame in inputs.frames():
            pixels = networks.resized(frame.pixels, tuple(sides) if is_fixed else self.size)
            if takes.type == "tensor(uint8)":
                given = pixels.transpose(2, 0, 1)
            else:
                given = networks.planes(pixels, self.mean, self.deviation).astype(TYPES.get(takes.type, np.float32))
            given = given.transpose(1, 2, 0) if channels_last else given
            yield frame.time, np.ascontiguousarray(given if len(shape) == 3 else given[None])

    def _pooled(self, result: Floats) -> Floats:
        """Features lie along the last axis, but for a map of shape (1, channels, height, width)."""
        if self.pooling == "none":
            row = result.ravel()
        else:
            places = result[0].reshape(result.shape[1], -1).T if result.ndim == 4 else np.atleast_2d(result)
            places = places.reshape(-1, places.shape[-1])
            row = places[0] if self.pooling == "first" else getattr(places, self.pooling)(axis=0)
        if not 0 < len(row) <= MOST_COLUMNS:
            raise CuefuseError(f"{self.model}: gives {len(row):,} values a row; the limit is {MOST_COLUMNS:,}.")
        return np.where(np.isfinite(row), row, np.nan)

    @contextmanager
    def _named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except CuefuseError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise CuefuseError(
                f"{self.model}: cannot be run on {self.reads}: {' '.join(str(error).split())}"
            ) from error


@lru_cache(maxsize=2)
def _opened(network: bytes, threads: int) -> Any:
    return networks.session(network, threads=threads)
