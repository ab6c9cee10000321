"""What each sentence means, as a vector."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Series, Text, Track, Want, WeightsName
from cuefuse.toolkit.tokens import normalise
from cuefuse_plugins.text.sentence_encoder import encode, encoder_folder

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHECKSUMS = {ENGLISH_MODEL: 236.854, MULTILINGUAL_MODEL: 303.586}
"""The sum of the first layer norm's weights. Unlike a file's digest, it is the same in a copy that was saved anew."""


class Embeddings(Extractor):
    """A unit vector for each sentence, from a sentence-transformers model. Case and punctuation play no part."""

    name = "embeddings"
    model: WeightsName = Field(
        ENGLISH_MODEL,
        description=f"A BERT model with mean pooling. For languages other than English, use {MULTILINGUAL_MODEL}.",
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("embeddings", Series, "words", "the subject matter")]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def download(self) -> None:
        encoder_folder(self.model)

    def measures_like(self, other: Self) -> bool:
        """Each model has a space of its own. A folder passes for a copy, unless its weights show that it is none."""
        if not (Path(self.model).is_absolute() or Path(other.model).is_absolute()):
            return False
        mine, theirs = _checksum(self.model), _checksum(other.model)
        return mine is None or theirs is None or math.isclose(mine, theirs, rel_tol=1e-4)

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        vectors = encode(self.model, [normalise(text) for text in sentences.texts], threads=inputs.threads)
        return {"embeddings": Series(sentences.starts, vectors, examined=sentences.examined)}


def _checksum(model: str) -> float | None:
    """None where it would take a download to tell, or the folder is damaged, which is reported when it is used."""
    if not Path(model).is_absolute():
        return CHECKSUMS.get(model)
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(Path(model) / "model.safetensors", "numpy") as tensors:
            return float(tensors.get_tensor("embeddings.LayerNorm.weight").sum(dtype=float))
    except (OSError, TypeError, SafetensorError):
        return None
