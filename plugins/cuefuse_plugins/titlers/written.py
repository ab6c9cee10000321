"""Titles written by a small language model on this machine."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

from pydantic import Field

from cuefuse import COMMERCIAL, Needs, Segments, State, Text, Titler, Tracks, available_cores
from cuefuse.toolkit.tokens import words_of
from cuefuse_plugins.titlers.bookends import bookends
from cuefuse_plugins.titlers.digest import WORDS, Digest, digests
from cuefuse_plugins.titlers.generator import BEAMS, DraftTitle, drafts, generator_folder
from cuefuse_plugins.titlers.listing import listed_titles
from cuefuse_plugins.titlers.passages import said_in
from cuefuse_plugins.titlers.phrases import Phrases
from cuefuse_plugins.titlers.summaries import summaries_in
from cuefuse_plugins.titlers.wording import SpokenWords, punctuated, reads_well, words_in

FEWEST_WORDS = 12
"""With fewer to go on, the generator invents."""
MANY_AN_HOUR, SPARING = 22, (55, 2)
"""With more stories than that, the words of a digest and the drafts of each, so that an hour stays quick."""
SALIENCE = 0.5
"""What a draft gains in log-probability for holding words that are likely to be in the title."""


def ranked(candidates: Sequence[DraftTitle], digest: Digest, sentences: Sequence[str]) -> list[str]:
    """The drafts that may be published, best first."""
    source, chances = SpokenWords(sentences), digest.passage.chances

    def merit(draft: DraftTitle) -> float:
        return draft.score + SALIENCE * sum(
            chances.get(word, 0.0) for word in sorted(set(words_in(draft.text.lower())))
        )

    fit = [draft for draft in candidates if source.supports(draft.text) and reads_well(draft.text)]
    return [punctuated(draft.text) for draft in sorted(fit, key=merit, reverse=True)]


def _in_english(said: Sequence[Sequence[str]], wanted: Sequence[int], words: int, beams: int) -> dict[int, list[str]]:
    """The generator's drafts, or else the segment's key phrases."""
    found, spelling = digests(said, words)
    long_enough = [at for at in wanted if len(" ".join(found[at].sentences).split()) >= FEWEST_WORDS]
    prompts = [found[at].prompt for at in long_enough]
    written = dict(zip(long_enough, drafts(prompts, beams=beams, threads=available_cores()), strict=True))
    options = {}
    for at in wanted:
        digest = found[at]
        titles = ranked(written.get(at, ()), digest, said[at]) or filter(reads_well, digest.keyphrases)
        options[at] = [spelling.headline(title) for title in titles]
    return options


def _gist(title: str) -> frozenset[str]:
    """Titles are alike when they differ only in case, order, articles or plurals."""
    return frozenset(word.removesuffix("s") for word in words_of(title)) - {"a", "an", "the"}


def _first_unlike(options: Sequence[str], others: Iterable[str]) -> str:
    taken = set(map(_gist, others))
    numbered: Iterator[str] = (f"{options[0]} ({number})" for number in count(2))
    return next(title for title in chain(options, numbered) if _gist(title) not in taken)


class Written(Titler):
    """A title written by a small local model in English, and made of key phrases in other languages."""

    name = "written"
    intro: bool = Field(True, description='Call a short opening segment "Intro", and a short farewell "Outro".')

    def wants(self) -> Sequence[Needs]:
        return [Needs("sentences", Text)]

    def download(self) -> None:
        generator_folder()

    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        sentences = tracks.required("sentences", Text)
        language, said = sentences.meta.get("language") or "en", said_in(segments, sentences)
        ends = bookends(segments, said, language) if self.intro else {}
        titles = [segment.title or ends.get(at, "") for at, segment in enumerate(segments)]
        wanted = [at for at, segment in enumerate(segments) if not titles[at] and segment.label != COMMERCIAL]
        if language == "en":
            rate = sum(segment.label != COMMERCIAL for segment in segments) / max(tracks.duration / 3600, 1)
            options = _in_english(said, wanted, *(SPARING if rate > MANY_AN_HOUR else (WORDS, BEAMS)))
        else:
            options = dict(enumerate(listed_titles(said, language)))
        for at in wanted:
            titles[at] = _first_unlike(options[at], titles) if options[at] else ""
        return titles

    def summaries(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        return summaries_in(segments, tracks.required("sentences", Text))

    def quick(self) -> Titler:
        return Phrases()
