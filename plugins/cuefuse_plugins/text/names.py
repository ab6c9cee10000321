"""The people, places and organisations that are named."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Text, Track, Want, WeightsName
from cuefuse_plugins.text.name_tagger import mentions_in, tagger_folders

KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}
PASSAGE = 400
"""Sentences that follow one another are read together, up to so many letters."""
INITIALS = {"person": 0, "place": 2, "organisation": 4}
"""In captions that are all capitals, a name of up to so many letters is taken for initials."""

_WORD = re.compile(r"[^\W\d_]{2,}")
_POSSESSIVE = re.compile(r"['’]s?$", re.IGNORECASE)
_LINKS = ("of", "the", "and", "for", "on", "de")


class Names(Extractor):
    """Each mention of a person, a place or an organisation, at the time of its sentence."""

    name = "names"
    model: WeightsName = Field(
        "dslim/bert-base-NER-uncased",
        description="A BERT model that tags PER, LOC and ORG. The default reads captions in capitals too.",
    )
    languages: tuple[str, ...] = Field(("en",), description="Those that the model knows. Others get no names.")
    threshold: float = Field(0.8, ge=0, le=1, description="The least probability of a name.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("names", Text, "words", "a name")]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def download(self) -> None:
        tagger_folders(self.model)

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        if (sentences.meta.get("language") or "en") not in self.languages:
            return {}
        passages = list(_passages(sentences.texts))
        texts = [" ".join(sentences.texts[row] for row in rows) for rows in passages]
        found = mentions_in(self.model, texts, threads=inputs.threads)
        rows, names, kinds = [], [], []
        for passage, text, mentions in zip(passages, texts, found, strict=True):
            ends = list(accumulate(len(sentences.texts[row]) + 1 for row in passage))
            for start, end, tag, probability in mentions:
                name = _POSSESSIVE.sub("", text[start:end]).strip(" ,;:-\"'")
                if tag in KINDS and probability >= self.threshold and sum(map(str.isalpha, name)) > 1:
                    rows.append(row := passage[bisect_right(ends, start)])
                    names.append(_written(name, KINDS[tag], sentences.texts[row]))
                    kinds.append(KINDS[tag])
        starts, stops = sentences.starts[rows], sentences.ends[rows]
        return {"names": Text(starts, stops, names, labels=kinds, examined=sentences.examined)}


def _passages(sentences: Sequence[str]) -> Iterator[list[int]]:
    """Where capitals mark names, only sentences with a word that is never seen in lower case need be read."""
    lower = {word for sentence in sentences for word in _WORD.findall(sentence) if word.islower()}
    inner = [any(not word.islower() for word in _WORD.findall(sentence)[1:]) for sentence in sentences]
    has_case = sum(inner) > len(sentences) / 50
    passage, letters = list[int](), 0
    for row, sentence in enumerate(sentences):
        if has_case and not inner[row] and all(word.lower() in lower for word in _WORD.findall(sentence)[:1]):
            continue
        if passage and (row != passage[-1] + 1 or letters + len(sentence) > PASSAGE):
            yield passage
            passage, letters = [], 0
        passage.append(row)
        letters += len(sentence)
    if passage:
        yield passage


def _written(name: str, kind: str, sentence: str) -> str:
    """As it stands, unless its sentence is all in one case."""
    if re.fullmatch(r"(\w\.)+\w", name):
        return f"{name.upper()}."
    if not (sentence.isupper() or name.islower()):
        return name
    if len(name) <= INITIALS[kind]:
        return name.upper()

    def cased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        if lower in _LINKS and word.start():
            return lower
        if re.fullmatch(r"(?!st$|jr$|mr$|dr$)[b-df-hj-np-tv-xz]+", lower):
            return lower.upper()
        return f"Mc{lower[2:].capitalize()}" if lower.startswith("mc") else lower.capitalize()

    return _WORD.sub(cased, name.upper()).replace("'S ", "'s ")
