"""What the sound is like, as Whisper's encoder hears it. Its lower layers keep voices, moods and noises."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from cuefuse import Floats, Gives, Inputs, Series, WeightsName, fetch_weights
from cuefuse.toolkit import networks
from cuefuse.toolkit.encoders import FILES, WHISPER, graph_of, whisper_tokens
from cuefuse.toolkit.framing import RATE, Listener, samples

HEARD_AT_ONCE = 5 * RATE
TOKEN = RATE // 50
STEP = 0.5


class SoundEmbeddings(Listener):
    """Pretrained features of any sound: the mean of some layers of Whisper's encoder, twice a second."""

    name = "sound_embeddings"

    model: WeightsName = Field("openai/whisper-small", description="A Whisper model on Hugging Face, or its folder.")
    depths: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        (0.42, 0.67),
        min_length=1,
        max_length=6,
        description="The layers to keep, each as a share of the way through the encoder.",
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "sound", "what is heard")]

    def download(self) -> None:
        fetch_weights(self.model, files=FILES)

    def measures_like(self, other: Self) -> bool:
        return self.depths == other.depths and networks.could_be_same(self.model, other.model)

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        encode, rows, before = _encoder(self.model, self.depths, inputs.threads), [], np.empty(0, np.float32)
        for block in samples(inputs):
            for first in range(0, len(block), HEARD_AT_ONCE):
                new = block[first : first + HEARD_AT_ONCE]
                # A short last piece is heard after what led up to it, like any other.
                lead = min(len(before), (HEARD_AT_ONCE - len(new)) // TOKEN * TOKEN)
                tokens = encode(np.r_[before[len(before) - lead :], new])[lead // TOKEN :]
                steps = np.array_split(tokens, np.arange(1, round(len(new) / RATE / STEP)) * round(STEP * RATE / TOKEN))
                rows += [step.mean(axis=0) for step in steps if len(step)]
                before = new
        return {self.name: Series(np.arange(len(rows)) * STEP, np.array(rows))} if rows else {}


@lru_cache(maxsize=1)
def _encoder(model: str, depths: Sequence[float], threads: int) -> Callable[[Floats], Floats]:
    """From samples to shape (tokens, columns). Whisper pads all sound to 30 s, which its encoder does well without."""
    from faster_whisper.feature_extractor import FeatureExtractor

    with graph_of(model, family="whisper") as graph:
        kept = sorted({max(1, round(depth * graph.config["encoder_layers"])) - 1 for depth in depths})
        tokens, layers = whisper_tokens(graph, "mel", "places"), []
        for number in range(kept[-1] + 1):
            layers.append(tokens := graph.layer(tokens, f"model.encoder.layers.{number}", WHISPER))
        places = graph.tensor("model.encoder.embed_positions.weight")[: HEARD_AT_ONCE // TOKEN].copy()
        spectrogram = FeatureExtractor(feature_size=graph.config["num_mel_bins"])
        network = networks.session(graph.finished(["mel", "places"], [layers[n] for n in kept]), threads=threads)

    def encode(sound: Floats) -> Floats:
        mel = spectrogram(np.pad(sound, (0, max(2 * TOKEN - len(sound), 0))), padding=0).astype(np.float32)
        return np.hstack(network.run(None, {"mel": mel[None], "places": places[: (mel.shape[1] + 1) // 2]}))

    return encode
