"""What kind of recording this is, so that a preset can be picked for it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from cuefuse import CuefuseError, Extractor, Floats, Gives, Inputs, Needs, Spans, Text, Track, Want, WeightsName
from cuefuse.toolkit.tokens import normalise
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from cuefuse_plugins.text.sentence_encoder import encode

WEIGHTS = Path(__file__).with_name("genre.npz")
"""For `english` and for `multilingual` sentence vectors: logistic weights for news, and then the bias."""
SAMPLED_SENTENCES = 60
CAPITALS = 1.0
"""Added for a transcript mostly in capitals. Broadcasters caption so, and podcasts and audiobooks do not."""
VARIED, ONE_SUBJECT = 0.15, 8.0
"""News moves from subject to subject. A mean cosine between sentences above the first costs so many times the rest."""


def _whole(inputs: Inputs, label: str, value: float = 1.0) -> Spans:
    return Spans(np.zeros(1), np.array([inputs.tracks.duration]), np.array([value]), [label])


def sample_of(sentences: Text) -> list[str]:
    """Normalised sentences from end to end, of the longer half."""
    lengths = np.array([len(text) for text in sentences.texts])
    longer = np.flatnonzero(lengths >= np.median(lengths))
    return [normalise(sentences.texts[row]) for row in longer[:: len(longer) // SAMPLED_SENTENCES + 1]]


def _likeness(vectors: Floats) -> float:
    """The mean cosine between different sentences."""
    cosines = vectors @ vectors.T
    different = cosines[cosines < 0.999]
    return float(different.mean()) if different.size else 0.0


class Language(Extractor):
    """One span, labelled with the ISO code of the words' language. It is absent where that is not known."""

    name = "language"

    def provides(self) -> Sequence[Gives]:
        return [Gives("language", Spans, "words")]

    def wants(self) -> Sequence[Want]:
        return [Needs("words", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        code = inputs.tracks.required("words", Text).meta.get("language")
        return {"language": _whole(inputs, code)} if code else {}


class Genre(Extractor):
    """One span, labelled `news` or `talk` by a sample of the sentences, and valued above 0 for news."""

    name = "genre"
    priority = 10
    settings_from = "embeddings"
    model: WeightsName | None = Field(
        None, description="A copy of the MiniLM model for the words' language. By default, that of `embeddings`."
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("genre", Spans, "together")]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        is_english = (sentences.meta.get("language") or "en") == "en"
        model = self.model or (ENGLISH_MODEL if is_english else MULTILINGUAL_MODEL)
        is_english = {ENGLISH_MODEL: True, MULTILINGUAL_MODEL: False}.get(model, is_english)
        vectors = encode(model, sample_of(sentences), threads=inputs.threads)
        with np.load(WEIGHTS) as stored:
            weights: Floats = stored["english" if is_english else "multilingual"]
        if vectors.shape[1] != len(weights) - 1:
            raise CuefuseError(f"{model}: `genre` was not fitted on this model's vectors. Name a preset with -p.")
        in_capitals = np.mean([text.isupper() and text.isascii() for text in sentences.texts]) > 0.5
        score = float(vectors.mean(axis=0) @ weights[:-1] + weights[-1] + CAPITALS * in_capitals)
        score -= ONE_SUBJECT * max(_likeness(vectors) - VARIED, 0)
        return {"genre": _whole(inputs, "news" if score > 0 else "talk", score)}


class WordlessGenre(Extractor):
    """The genre of a recording without words: `talk` if it mostly shows slides with headings, and otherwise `news`.

    `chapters` follows slides, and `news` goes by sound and picture.
    """

    name = "wordless_genre"

    def provides(self) -> Sequence[Gives]:
        return [Gives("genre", Spans, "together")]

    def wants(self) -> Sequence[Want]:
        return [Needs("slide_sections", Spans, optional=True)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sections = inputs.tracks.optional("slide_sections", Spans)
        is_deck = sections and np.sum(sections.ends - sections.starts) > inputs.tracks.duration / 2
        return {"genre": _whole(inputs, "talk" if is_deck else "news", 0.0)}
