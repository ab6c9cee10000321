"""Titles made of a segment's own words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from cuefuse import COMMERCIAL, Needs, Segments, State, Text, Titler, Tracks
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.keyphrases import Passage, Phrase
from cuefuse_plugins.titlers.lexicon import FUNCTION_WORD, look_up, tokens
from cuefuse_plugins.titlers.unspaced import is_unspaced, unspaced_titles

AND = {"en": " and ", "de": " und "}
RUNNER_UP, MOST_WORDS = 0.4, 5
"""A second phrase joins the title when it has this share of the first one's merit, and the two are short."""
GREETED = re.compile(r"(?:^| )(?:i'm|hey|hi|hello|hallo|thanks|thank you|danke) (?:, )?(\w+(?: \w+)?) [.,!]")
NAME_RARITY = 5.5
"""Rare words that are greeted or thanked are the names of presenters, who are not what their stories are about."""
OPENING, LONGEST_QUESTION = 120, 10
QUESTION = re.compile(
    r"(?:^|(?<=[.,?!:] )|(?<=\bso )|(?<=\band )|(?<=\bbut )|(?<=\bund ))"
    r"((?:what|how|why|when|where|which|who)(?:'s| (?:\w+ )?(?:is|are|was|do|does|did|can|should|would))"
    r"|was|wie|warum|wann|welche\w?|wer) [^.,?!:]+ \?"
)


def said_in(segments: Segments, sentences: Text) -> list[list[str]]:
    """The sentences whose middles lie in each segment."""
    middles = (sentences.starts + sentences.ends) / 2
    return [list(sentences.take((s.start <= middles) & (middles < s.end)).texts) for s in segments]


def tokens_of(said: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[word for text in texts for word in (*tokens(text), ".")] for texts in said]


def passages_of(written: Sequence[Sequence[str]], spelling: Spelling) -> list[Passage]:
    """A passage for each segment's tokens."""
    lowered = [[word.lower() for word in words] for words in written]
    entries = {word: look_up(spelling.usual(word), spelling.language) for word in set().union(*lowered)}
    greeted = (name for words in lowered for names in GREETED.findall(" ".join(words)) for name in names.split())
    entries |= {name: FUNCTION_WORD for name in greeted if entries[name].rarity > NAME_RARITY}
    return [Passage(words, entries) for words in lowered]


def _opening_question(passage: Passage, subject: Phrase) -> Phrase:
    """A short question near the start that asks about the subject, as an interviewer's does."""
    key = max(subject, key=lambda word: passage.chances.get(word, 0.0))
    for found in QUESTION.finditer(" ".join(passage.words[:OPENING])):
        question = tuple(found[0].split()[:-1])
        if key in question and len(question) <= LONGEST_QUESTION:
            return question
    return ()


def _title(passage: Passage, spelling: Spelling, taken: Counter[Phrase]) -> str:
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
        if is_unspaced(language):
            titles = unspaced_titles(["\n".join(texts) for texts in said], language)
        else:
            written = tokens_of(said)
            spelling = Spelling(written, language)
            taken = Counter[Phrase]()
            titles = [_title(passage, spelling, taken) for passage in passages_of(written, spelling)]
        return ["" if segment.label == COMMERCIAL else title for segment, title in zip(segments, titles, strict=True)]
