"""Cues of any length, cut and joined into sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Text, Track, Want
from cuefuse.toolkit.tokens import SENTENCE_END, Word, timed_words

RAREST_STOPS = 1000
"""A transcript with more letters than this to each stop counts as unpunctuated."""

_CLAUSE_END = re.compile(r"[,;:\uff0c\uff1b\uff1a、،\u2013—-]\s*$")
_ABBREVIATION = re.compile(r"(?i)(mrs?|ms|dr|st|sen|rep|gov|gen|lt|col|sgt|prof|vs|bzw|ca|nr|([a-z]\.)*[a-z])\.\s*")


class Sentences(Extractor):
    """Sentences, from cues of any length, with or without punctuation.

    One ends at a full stop, a change of speaker or a pause. A long run of words is cut at its likeliest breaks.
    """

    name = "sentences"
    pause: float = Field(1.0, gt=0, le=60, description="A gap of this many seconds between cues ends a sentence.")
    longest: int = Field(200, ge=20, le=2000, description="The most letters in a sentence; 200 take about 12 s to say.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("sentences", Text, "words", "a sentence")]

    def wants(self) -> Sequence[Want]:
        return [Needs("words", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = self.split(inputs.tracks.required("words", Text))
        return {"sentences": sentences} if len(sentences) else {}

    def split(self, cues: Text) -> Text:
        # Without stops a boundary may fall anywhere, so the pieces are made smaller.
        said = " ".join(cues.texts)
        longest = self.longest if sum(map(said.count, ".?。।")) * RAREST_STOPS >= len(said) else self.longest / 2
        rows = [
            (words[0].start, max(word.end for word in words), "".join(word.text for word in words), words[0].speaker)
            for run in self._runs(timed_words(cues))
            for words in _shortened(run, longest)
        ]
        rows.sort(key=lambda row: row[0])  # speakers may overlap
        return replace(
            cues,
            starts=np.array([row[0] for row in rows]),
            ends=np.array([row[1] for row in rows]),
            texts=[row[2].strip() for row in rows],
            speakers=[row[3] for row in rows],
            labels=(),
        )

    def _runs(self, words: Iterable[Word]) -> Iterator[list[Word]]:
        run: list[Word] = []
        for word in words:
            if run and self._breaks(run[-1], word):
                yield run
                run = []
            run.append(word)
        if run:
            yield run

    def _breaks(self, before: Word, after: Word) -> bool:
        if before.speaker != after.speaker or after.start - before.end >= self.pause:
            return True
        return bool(SENTENCE_END.search(before.text)) and not _ABBREVIATION.fullmatch(before.text)


def _shortened(run: list[Word], longest: float) -> Iterator[list[Word]]:
    first, left = 0, sum(word.letters for word in run)
    while left > longest and first < len(run) - 1:
        cut = _best_cut(run, first, longest, reach=min(longest, left - longest / 4))
        yield run[first:cut]
        first, left = cut, left - sum(word.letters for word in run[first:cut])
    yield run[first:]


def _best_cut(run: list[Word], first: int, longest: float, *, reach: float) -> int:
    """The word within `reach` letters that best opens the next piece: after a pause, a comma or a cue."""
    merits: dict[int, tuple[bool, float]] = {}
    said = 0
    for cut in range(first + 1, len(run)):
        before = run[cut - 1]
        said += before.letters
        if merits and said > reach:
            break
        marks = 3 * max(run[cut].start - before.end, 0) + bool(_CLAUSE_END.search(before.text)) + 0.5 * before.ends_cue
        merits[cut] = (said >= longest / 4, marks - abs(said / longest - 0.6))
    return max(merits, key=merits.__getitem__)
