"""What each sentence means, as a vector."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Series, Text, Track, Want, WeightsName
from cuefuse.toolkit.tokens import normalise
from cuefuse_plugins.text.sentence_encoder import encode, encoder_folder

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Embeddings(Extractor):
    """A unit vector for each sentence, from a sentence-transformers model. Case and punctuation play no part."""

    name = "embeddings"
    model: WeightsName = Field(
        ENGLISH_MODEL,
        description=f"A BERT model with mean pooling. For languages other than English, use {MULTILINGUAL_MODEL}.",
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("embeddings", Series, "words")]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def download(self) -> None:
        encoder_folder(self.model)

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        vectors = encode(self.model, [normalise(text) for text in sentences.texts], threads=inputs.threads)
        return {"embeddings": Series(sentences.starts, vectors, examined=sentences.examined)}
