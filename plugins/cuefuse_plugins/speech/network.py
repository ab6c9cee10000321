"""What the recogniser asks of a Whisper network, whichever library runs it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from cuefuse import Array, Floats

THINNING = 2
"""The decoder spends most of its time reading the encoder's frames, and every other one does as well as all."""
FRAME = 0.02 * THINNING

Encoded = TypeVar("Encoded")


class Alignment(NamedTuple):
    """The frame at which each token starts, with one more for the end of the last, and each token's probability."""

    frames: Array
    probabilities: Floats


class Written(NamedTuple):
    """`align` takes the first few of the tokens, and the number of frames that hold sound."""

    tokens: list[int]
    no_speech: float
    align: Callable[[list[int], int], Alignment]


class Network(Protocol[Encoded]):
    bands: int
    is_multilingual: bool

    def encode(self, spectrograms: Sequence[Floats]) -> Encoded:
        """Each window's spectrogram has the shape (1, bands, 3000)."""

    def languages(self, encoded: Encoded) -> list[dict[str, float]]:
        """For each window, the chance of each language's token."""

    def write(self, encoded: Encoded, prompts: Sequence[list[int]], *, beam: int, most: int) -> list[Written]:
        """Up to `most` tokens for each window. The prompts are of one length, and `encoded` is used up."""
