"""Titles made of a segment's own words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from cuefuse import COMMERCIAL, Needs, Segments, State, Text, Titler, Tracks
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage, Phrase
from cuefuse_plugins.titlers.passages import passages_of, said_in, tokens_of
from cuefuse_plugins.titlers.salience import passages_in_context
from cuefuse_plugins.titlers.summaries import summaries_in
from cuefuse_plugins.titlers.unspaced import lacks_spaces, unspaced_terms, unspaced_titles

AND = {"en": " and ", "de": " und "}
RUNNER_UP, MOST_WORDS = 0.4, 5
"""A second phrase joins the title when it has this share of the first one's merit, and the two are short."""
MOST_TERMS, WEAKEST_TERM = 6, 0.15
"""A key term needs this share of the first one's merit."""
OPENING, LONGEST_QUESTION = 120, 10
QUESTION = re.compile(
    r"(?:^|(?<=[.,?!:] )|(?<=\bso )|(?<=\band )|(?<=\bbut )|(?<=\bund ))"
    r"((?:what|how|why|when|where|which|who)(?:'s| (?:\w+ )?(?:is|are|was|do|does|did|can|should|would))"
    r"|was|wie|warum|wann|welche\w?|wer) [^.,?!:]+ \?"
)


def _opening_question(passage: Passage, subject: Phrase) -> Phrase:
    """A short question near the start that asks about the subject, as an interviewer's does."""
    key = max(subject, key=lambda word: passage.chances.get(word, 0.0))
    for found in QUESTION.finditer(" ".join(passage.words[:OPENING])):
        question = tuple(found[0].split()[:-1])
        if key in question and len(question) <= LONGEST_QUESTION:
            return question
    return ()


def phrase_title(passage: Passage, spelling: Spelling, taken: Counter[Phrase]) -> str:
    if not (ranked := passage.ranked(taken)):
        return ""
    merit, subject = ranked[0]
    if question := _opening_question(passage, subject):
        return spelling.title(" ".join(question)) + "?"
    stems = {word[:4] for word in subject}
    others = (
        phrase for each, phrase in ranked if each >= RUNNER_UP * merit and stems.isdisjoint(w[:4] for w in phrase)
    )
    chosen = [subject, *(other for other in islice(others, 1) if len(subject + other) <= MOST_WORDS)]
    taken.update(chosen)
    return spelling.title(AND.get(spelling.language, ", ").join(map(" ".join, chosen)))


def key_terms(passage: Passage, spelling: Spelling) -> list[str]:
    """The best phrases that share no word."""
    ranked, terms, stems = passage.ranked(Counter()), list[str](), set[str]()
    for merit, phrase in ranked:
        own = {word.removesuffix("s")[:6] for word in phrase}
        if len(terms) < MOST_TERMS and merit >= WEAKEST_TERM * ranked[0][0] and stems.isdisjoint(own):
            terms.append(" ".join(map(spelling.usual, phrase)))
            stems |= own
    return terms


class Phrases(Titler):
    """The one or two phrases that set a segment apart, or the question about them that opens it."""

    name = "phrases"
    default = True

    def wants(self) -> Sequence[Needs]:
        return [Needs("sentences", Text)]

    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        sentences = tracks.required("sentences", Text)
        language = sentences.meta.get("language") or "en"
        said = said_in(segments, sentences)
        if lacks_spaces(language):
            titles = unspaced_titles(["\n".join(texts) for texts in said], language)
        else:
            written = tokens_of(said)
            spelling = Spelling(written, language)
            taken = Counter[Phrase]()
            titles = [phrase_title(passage, spelling, taken) for passage in passages_of(written, spelling)]
        return ["" if segment.label == COMMERCIAL else title for segment, title in zip(segments, titles, strict=True)]

    def summaries(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        return summaries_in(segments, tracks.required("sentences", Text))

    def terms(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[Sequence[str]]:
        sentences = tracks.required("sentences", Text)
        language, said = sentences.meta.get("language") or "en", said_in(segments, sentences)
        if lacks_spaces(language):
            return [terms[:MOST_TERMS] for terms in unspaced_terms(["\n".join(texts) for texts in said], language)]
        written = tokens_of(said)
        spelling = Spelling(written, language)
        return [key_terms(passage, spelling) for passage in passages_in_context(written, spelling)]
