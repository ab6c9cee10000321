"""A stretch of packed speech transcribed: what Whisper invents is dropped, and what it skips is heard again."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from cuefuse import Floats, SoundBlock, Text, intervals
from cuefuse.toolkit.framing import RATE
from cuefuse.toolkit.tokens import SENTENCE_END
from cuefuse_plugins.speech.packing import Packing
from cuefuse_plugins.speech.recogniser import Hypothesis, RecognisedWord, Recogniser

Row = tuple[float, float, str]

LONGEST_WORD, SHORTEST_SKIP = 0.8, 2.0
"""Seconds that a word may last, and seconds of speech with no word that are worth another try."""


def is_invented(heard: Hypothesis) -> bool:
    """Whether the words are too unlikely for how much the window sounds like no speech at all."""
    sureness = np.mean([word.probability for word in heard.words]) if heard.words else 0.0
    return bool(sureness < 0.3 + 0.4 * heard.no_speech)


def _spoken(words: Sequence[RecognisedWord]) -> Floats:
    """Each word's start and end. One that has swallowed skipped speech lies at the end nearer its own sentence."""
    spans = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)
    opens = np.array([at == 0 or bool(SENTENCE_END.search(words[at - 1].text)) for at in range(len(words))], bool)
    spans[opens, 0] = np.maximum(spans[opens, 0], spans[opens, 1] - LONGEST_WORD)
    spans[:, 1] = np.minimum(spans[:, 1], spans[:, 0] + LONGEST_WORD)
    return spans


def _words_of(heard: Sequence[Hypothesis], packing: Packing) -> list[Row]:
    rows = []
    for window, opening in zip(heard, packing.edges, strict=False):
        if not is_invented(window):
            spans = packing.unpacked(opening + _spoken(window.words))
            rows += [(start, end, word.text) for (start, end), word in zip(spans.tolist(), window.words, strict=True)]
    return rows


def _skipped(rows: Sequence[Row], speech: Floats, end: float) -> Floats:
    """Speech with no words. A word or two alone in it count as none: attention has put them in the wrong place."""
    gaps = intervals.complement(intervals.union([row[0] for row in rows], [row[1] for row in rows]), 0, end)
    gaps = intervals.union(*gaps[intervals.covered(speech, *gaps.T) >= LONGEST_WORD].T, bridge=2 * LONGEST_WORD)
    return np.asarray(gaps[intervals.covered(speech, *gaps.T) >= SHORTEST_SKIP])


def transcribe(
    recogniser: Recogniser, windows: Sequence[Floats], speech: Floats, *, language: str | None, beam: int
) -> Text:
    """A row a word. Its times, and the intervals of `speech`, are seconds in the windows laid end to end."""
    edges = np.cumsum([0, *map(len, windows)]) / RATE
    whole = Packing(speech, np.array([[0, edges[-1]]]), edges)
    heard = recogniser.hear(windows, language=language, beam=beam)
    rows = fresh = _words_of(heard, whole)
    languages = Counter[str]()
    for window in heard:
        languages[window.language] += 0 if is_invented(window) else len(window.words)
    unheard = np.inf  # seconds; the tries go on for as long as each leaves fewer
    while (
        fresh and len(skipped := _skipped(rows, speech, edges[-1])) and np.diff(skipped).sum() < unheard - LONGEST_WORD
    ):
        unheard = np.diff(skipped).sum()
        packing = Packing.of(speech, within=skipped)
        again = list(packing.windows([SoundBlock(0.0, np.concatenate(windows), RATE)]))
        fresh = _words_of(recogniser.hear(again, language=languages.most_common(1)[0][0], beam=beam), packing)
        # Stray words give way only where something was heard this time.
        answered = skipped[np.isin(np.arange(len(skipped)), np.searchsorted(skipped[:, 1], [row[0] for row in fresh]))]
        replaced = intervals.contains(answered, [(start + end) / 2 for start, end, _ in rows])
        rows = sorted([*compress(rows, ~replaced), *fresh], key=lambda row: row[0])
    starts, ends, texts = zip(*rows, strict=True) if rows else ((), (), ())
    return Text(starts, ends, texts, meta={"languages": dict(languages)})
