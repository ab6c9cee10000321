"""Captions made ready to read: their lag is undone, and the captioner's marks become a track of their own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Points, Series, Text, Track, Want
from cuefuse.toolkit.language import written_language
from cuefuse.toolkit.tokens import is_wordless, space_between

MARK = re.compile(r"(>{2,})")
PHRASE_PAUSE, PHRASE_SECONDS = 0.3, 5.0


def split_at_marks(captions: Text) -> tuple[Text, Points]:
    """The cues without `>>>` and `>>`, and those marks. A cue with a mark inside is cut there, in proportion."""
    if not any(">>" in text for text in captions.texts):
        return captions, Points([])
    cues, marks = [], []
    for start, end, text, speaker in zip(
        captions.starts, captions.ends, captions.texts, captions.speakers, strict=True
    ):
        pieces = MARK.split(text)
        said = [piece.strip() for piece in pieces[::2]]
        shares = np.cumsum([0, *map(len, said)]) / max(sum(map(len, said)), 1)
        edges = start + (end - start) * shares
        cues += [(edges[i], edges[i + 1], piece, speaker) for i, piece in enumerate(said) if piece]
        marks += [(time, len(mark) > 2) for time, mark in zip(edges[1:], pieces[1::2], strict=False)]
    cues.sort(key=lambda cue: cue[0])
    marks.sort()
    starts, ends, texts, speakers = zip(*cues, strict=True) if cues else ((), (), (), ())
    return (
        replace(captions, starts=np.array(starts), ends=np.array(ends), texts=texts, speakers=speakers, labels=()),
        Points(
            [time for time, _ in marks],
            values=[3 if story else 2 for _, story in marks],
            labels=["story" if story else "speaker" for _, story in marks],
        ),
    )


def in_phrases(words: Text) -> Text:
    """Chinese, Japanese or Thai that is timed by the word or the character, joined so that no space comes between."""
    if not len(words) or sum(map(len, words.texts)) > 4 * len(words):
        return words
    rows = list(zip(words.starts.tolist(), words.ends.tolist(), words.texts, words.speakers, strict=True))
    phrases = rows[:1]
    for start, end, text, speaker in rows[1:]:
        began, ended, said, spoke = phrases[-1]
        runs_on = speaker == spoke and start - ended < PHRASE_PAUSE and end - began < PHRASE_SECONDS
        if runs_on and said[-1:] not in "。？！，、" and not space_between(said, text):
            phrases[-1] = (began, max(ended, end), said + text, speaker)
        else:
            phrases.append((start, end, text, speaker))
    starts, ends, texts, speakers = zip(*phrases, strict=True)
    return replace(words, starts=np.array(starts), ends=np.array(ends), texts=texts, speakers=speakers, labels=())


def brought_forward(captions: Text, lag: Series) -> Text:
    """The captions at the times when their words were said."""
    lags = lag.values[:, 0]
    starts, ends = (np.maximum(t - np.interp(t, lag.starts + lags, lags), 0) for t in (captions.starts, captions.ends))
    starts = np.maximum.accumulate(starts)
    return replace(captions, starts=starts, ends=np.maximum(starts, ends))


class CaptionWords(Extractor):
    """The words of the captions, moved to when they were said, and the captioner's marks.

    These are `>>>` (a story, value 3) and `>>` (a speaker, value 2).
    Captions that hold no marks give no `caption_marks`, since the lack of one is then no evidence.
    Captions that only describe sounds, such as [MUSIC], give no words, so that Whisper does.
    """

    name = "caption_words"
    priority = 10
    least_lag: float = Field(1.0, ge=0, le=60, description="Captions that lag by fewer seconds are left as they are.")

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("words", Text, "words", "a phrase"),
            Gives("caption_marks", Points, "words", "a captioner's mark"),
        ]

    def wants(self) -> Sequence[Want]:
        return [Needs("captions", Text), Needs("caption_lag", Series, optional=True)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        captions, lag = inputs.tracks.required("captions", Text), inputs.tracks.optional("caption_lag", Series)
        if all(map(is_wordless, captions.texts)):
            return {}
        if lag and np.abs(lag.values).max(initial=0) >= self.least_lag:
            captions = brought_forward(captions, lag)
        words, marks = split_at_marks(in_phrases(captions))
        # A file's own language tag is often an editor's default, so the text goes first.
        language = written_language(words.texts) or words.meta.get("language")
        words = replace(words, meta={**words.meta, "language": language})
        return {"words": words, "caption_marks": marks} if len(marks) else {"words": words}
