"""Captions made ready to read: the captioner's marks are taken out and become a track of their own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuefuse import Extractor, Gives, Inputs, Needs, Points, Text, Track, Want
from cuefuse_plugins.speech.language import written_language

MARK = re.compile(r"(>{2,})")


def split_at_marks(captions: Text) -> tuple[Text, Points]:
    """The cues without `>>>` and `>>`, and those marks. A cue with a mark inside is cut there, in proportion."""
    if not any(">>" in text for text in captions.texts):
        return captions, Points(np.empty(0))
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
        replace(captions, starts=np.array(starts), ends=np.array(ends), texts=texts, speakers=speakers),
        Points(
            np.array([time for time, _ in marks]),
            values=np.array([3 if story else 2 for _, story in marks]),
            labels=["story" if story else "speaker" for _, story in marks],
        ),
    )


class CaptionWords(Extractor):
    """The words of the captions, and the captioner's marks: `>>>` (a story, value 3) and `>>` (a speaker, value 2).

    Captions that hold no marks give no `caption_marks`, since the lack of one is then no evidence.
    """

    name = "caption_words"
    priority = 10

    def provides(self) -> Sequence[Gives]:
        return [Gives("words", Text, "words"), Gives("caption_marks", Points, "words")]

    def wants(self) -> Sequence[Want]:
        return [Needs("captions", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        words, marks = split_at_marks(inputs.tracks.required("captions", Text))
        words = replace(words, meta={**words.meta, "language": written_language(words.texts)})
        return {"words": words, "caption_marks": marks} if len(marks) else {"words": words}
