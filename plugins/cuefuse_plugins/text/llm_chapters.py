"""The chapters that a language model proposes, as tracks."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from pydantic import Field

from cuefuse import COMMERCIAL, STORY, Chat, CuefuseError, Extractor, Gives, Inputs, Needs, Series, Text, Track, Want
from cuefuse_plugins.text.llm_prompt import LONGEST_SUMMARY, LONGEST_TITLE, Chapter, chapters_in, prompt_for, schema_for

OVERLAP = 0.25
SURE = 4.0
"""The log-odds given to the language model's word on whether a sentence is a commercial."""


class LlmChapters(Extractor):
    """Chapters, titles, summaries and commercials from the language model that the user names with --llm.

    Without one, its tracks are absent and nothing is sent.
    """

    name = "llm_chapters"
    precious = True
    window: int = Field(
        24_000, ge=1000, le=2_000_000, description="Bytes of transcript in one request; about four make a token."
    )

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("llm_chapters", Text, "words", "a chapter that the language model proposes"),
            Gives("llm_summaries", Text, "words", "the language model's summary"),
            Gives("llm_odds", Series, "words", "the language model's word on a commercial"),
        ]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text), Chat()]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        if not len(sentences):
            return {}
        chapters: list[Chapter] = []
        heard = 0
        for number, (first, after) in enumerate(_windows(sentences, self.window)):
            saved = inputs.checkpoint(
                number, partial(_reply, inputs, prompt_for(sentences, first, after), after - first)
            )
            # From here on, a chapter's line is the row of its first sentence.
            found = [
                c.model_copy(update={"line": first + c.line - 1}) for c in chapters_in(saved.texts[0], after - first)
            ]
            chapters, heard = _joined(chapters, found, first, heard), after
        rows = [0, *(chapter.line for chapter in chapters[1:])]
        starts = sentences.starts[rows]
        ends = np.append(starts[1:], max(sentences.ends.max(), starts[-1]))
        text = partial(
            Text,
            starts,
            ends,
            labels=[COMMERCIAL if c.commercial else STORY for c in chapters],
            examined=sentences.examined,
        )
        odds = np.repeat([SURE if c.commercial else -SURE for c in chapters], np.diff([*rows, len(sentences)]))
        return {
            "llm_chapters": text(texts=[_one_line(chapter.title, LONGEST_TITLE) for chapter in chapters]),
            "llm_summaries": text(texts=[_one_line(chapter.summary, LONGEST_SUMMARY) for chapter in chapters]),
            "llm_odds": Series(sentences.starts, odds[:, None], [COMMERCIAL], examined=sentences.examined),
        }


def _one_line(text: str, longest: int) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:longest]


def _windows(sentences: Text, size: int) -> list[tuple[int, int]]:
    """Rows from and before, in as few equal, overlapping windows as keep each within `size` bytes."""
    edges = np.cumsum([len(text.encode()) + 6 for text in sentences.texts])
    count = max(int(np.ceil((edges[-1] / size - OVERLAP) / (1 - OVERLAP))), 1)
    length = edges[-1] / (count * (1 - OVERLAP) + OVERLAP)
    opens = np.arange(count) * length * (1 - OVERLAP)
    firsts, afters = np.searchsorted(edges, opens), np.minimum(np.searchsorted(edges, opens + length) + 1, len(edges))
    return list(dict.fromkeys(zip(firsts.tolist(), afters.tolist(), strict=True)))


def _reply(inputs: Inputs, prompt: str, lines: int) -> Text:
    """A valid reply as a track, which can be saved. After a faulty one, the model is told the fault once."""
    fault = ""
    for _ in range(2):
        reply = inputs.ask(prompt + (fault and f"\n\nYour last answer could not be used: {fault}."), schema_for(lines))
        try:
            chapters_in(reply, lines)
        except ValueError as error:
            fault = str(error)
        else:
            return Text([0], [0], [reply])
    raise CuefuseError(f"the language model's reply was malformed twice ({fault}). Try a larger model.")


def _joined(earlier: list[Chapter], later: list[Chapter], first: int, after: int) -> list[Chapter]:
    """Two windows' chapters, which both cover the rows from `first` and before `after`.

    They meet in the middle half of the overlap, as far as can be from any boundary, so none is doubled or lost.
    """
    if not earlier:
        return later
    margin = (after - first) // 4
    rows = np.arange(first + margin, max(after - margin, first + margin + 1))
    seam = rows[np.abs(rows[:, None] - [chapter.line for chapter in earlier + later]).min(axis=1).argmax()]
    before = [earlier[0], *(chapter for chapter in earlier[1:] if chapter.line <= seam)]
    going_on = [later[0], *(chapter for chapter in later if chapter.line <= seam)][-1]
    # Else a commercial that only one window saw would run on to the other's next boundary.
    change = [going_on.model_copy(update={"line": int(seam)})] if going_on.commercial != before[-1].commercial else []
    return [*before, *change, *(chapter for chapter in later if chapter.line > seam and chapter is not going_on)]
