"""What a transcript shows of how things were said: gaps, turns and phrasing."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Needs, Says, Series, Spans, Text, Track, Want, intervals
from cuefuse.toolkit.tokens import SENTENCE_END, words_of

RARE = 0.02
"""A transcript that has gaps or stops at fewer of its sentences than this does not record them."""

NOUNS = {
    "pacing": "the rhythm of the talk",
    "position": "the place in the recording",
    "lulls": "the pausing",
    "punctuation": "the mix of questions and statements",
    "turns": "the way that speakers take turns",
}
SAYS = {
    "pacing": (
        Says("the sentence is long", "the sentence is short", of="log words"),
        Says("the next sentence is slow to come", "the next sentence comes quickly", of="log seconds to the next"),
        Says("it is {column} of the recording", "it is not {column} of the recording"),
    ),
    "position": (Says("it is {column} the recording", "it is not {column} the recording"),),
    "lulls": (Says("the talk pauses", "the talk runs on without a pause"),),
    "punctuation": (Says("the sentence is a {column}", "the sentence is not a {column}"),),
    "turns": (
        Says("someone else speaks", "the same person goes on", of="new speaker"),
        Says("the speaker has a long turn", "the speaker has a short turn", of="length of the turn"),
        Says("a long turn begins", "no long turn begins", of="length of the turn opened"),
        Says("a long turn ends", "no long turn ends", of="length of the turn closed"),
        Says("a main speaker has the floor", "a minor speaker has the floor", of="speaker's share"),
        Says("the one who opened the recording speaks", "the one who opened it is not speaking", of="opening speaker"),
        Says("other speakers take over", "the same speakers go on"),
    ),
}


def gaps_before(text: Text) -> Floats:
    """For each row, the seconds since anyone last spoke; NaN where part of that time was not examined."""
    spoken_until = np.minimum(np.r_[0.0, np.maximum.accumulate(text.ends)][:-1], text.starts)
    gaps = text.starts - spoken_until
    if text.examined is not None:
        gaps[intervals.covered(text.examined, spoken_until, text.starts) < gaps - 1e-3] = np.nan
    return np.asarray(gaps)


class CaptionGaps(Extractor):
    """The gaps between cues, valued by their length in seconds. They need not be pauses in the sound."""

    name = "caption_gaps"

    def provides(self) -> Sequence[Gives]:
        return [Gives("caption_gaps", Spans, "words", "a gap in the captions")]

    def wants(self) -> Sequence[Want]:
        return [Needs("words", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        words = inputs.tracks.required("words", Text)
        gaps = gaps_before(words)
        kept = (gaps > 0) & (np.arange(len(gaps)) > 0)
        ends = words.starts[kept]
        return {"caption_gaps": Spans(ends - gaps[kept], ends, gaps[kept], examined=words.examined)}


class Delivery(Extractor):
    """For each sentence: its `pacing` and `position`, the `lulls` before it, its `punctuation`, and speakers' `turns`.

    Each of the last three is absent where the transcript does not record it.
    """

    name = "delivery"

    def provides(self) -> Sequence[Gives]:
        return [Gives(track, Series, "words", noun, SAYS[track]) for track, noun in NOUNS.items()]

    def wants(self) -> Sequence[Want]:
        return [Needs("sentences", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        sentences = inputs.tracks.required("sentences", Text)
        sizes = np.array([len(words_of(text)) or 1 for text in sentences.texts])
        gaps = gaps_before(sentences)
        stops = [SENTENCE_END.search(text[-8:]) for text in sentences.texts]
        share = sentences.starts / max(inputs.tracks.duration, 1)
        measured = {
            "pacing": _pacing(sentences, sizes, inputs.tracks.duration),
            "position": {"late in": share, "far from the middle of": (share - 0.5) ** 2},
        }
        if np.mean(gaps > 0.05) > RARE:
            measured["lulls"] = {"log gap": np.log1p(gaps), "gap up to a second": np.minimum(gaps, 1)}
        if np.mean([bool(stop) for stop in stops]) > RARE:
            measured["punctuation"] = {
                "question": np.array([bool(stop and stop["question"]) for stop in stops]),
                "statement": np.array([bool(stop and not stop["question"]) for stop in stops]),
            }
        if len(set(sentences.speakers)) > 1:
            measured["turns"] = _turns(sentences.speakers, sizes)
        return {
            track: Series(
                sentences.starts, np.column_stack([*columns.values()]), [*columns], examined=sentences.examined
            )
            for track, columns in measured.items()
        }


def _pacing(sentences: Text, sizes: Array, duration: float) -> dict[str, Array]:
    starts = sentences.starts
    left = np.maximum(duration - starts, 0)
    to_next = np.r_[np.diff(starts), left[-1]]
    if sentences.examined is not None:
        to_next = intervals.covered(sentences.examined, starts, starts + to_next)
    return {
        "log words": np.log(sizes),
        "log seconds to the next": np.log1p(np.minimum(to_next, 30)),
        "at the start": np.exp(-starts / 30),
        "near the start": np.exp(-starts / 200),
        "at the end": np.exp(-left / 30),
        "near the end": np.exp(-left / 200),
    }


def _turns(names: Sequence[str], sizes: Array) -> dict[str, Array]:
    speakers = np.unique(names, return_inverse=True)[1]
    changes = np.r_[True, speakers[1:] != speakers[:-1]]
    turn = np.cumsum(changes) - 1
    turn_length = np.log1p(np.bincount(turn, sizes)) / 4
    talk = np.bincount(speakers, sizes)
    return {
        "new speaker": changes,
        "length of the turn": turn_length[turn],
        "length of the turn opened": changes * turn_length[turn],
        "length of the turn closed": changes * turn_length[np.maximum(turn - 1, 0)],
        "speaker's share": np.minimum(talk[speakers] / talk.mean() / 2, 2),
        "opening speaker": speakers == np.bincount(speakers[:10], sizes[:10]).argmax(),
        "shift over 60 words": _shift_of_floor(speakers, sizes, 60),
        "shift over 250 words": _shift_of_floor(speakers, sizes, 250),
    }


def _shift_of_floor(speakers: Array, sizes: Array, words: int) -> Floats:
    """How far the speakers' shares of the talk differ across each sentence's start, from 0 to 1."""
    edges = np.r_[0, np.cumsum(sizes)]
    shift = np.zeros(len(sizes))
    for speaker in np.argsort(-np.bincount(speakers, sizes))[:20]:
        said = np.r_[0, np.cumsum(sizes * (speakers == speaker))]
        before, after = (np.interp(edges[:-1] + reach, edges, said) for reach in (-words, words))
        shift += np.abs(after - 2 * said[:-1] + before)
    return shift / (2 * words)
