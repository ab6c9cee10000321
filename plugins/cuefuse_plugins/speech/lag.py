"""How far captions trail the speech. The pauses alone often tell; where they do not, Whisper hears a few samples."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    CuefuseError,
    Extractor,
    Floats,
    Gives,
    Inputs,
    Needs,
    Series,
    Sound,
    Spans,
    Text,
    Track,
    Want,
    intervals,
)
from cuefuse.toolkit.framing import RATE, sliding
from cuefuse.toolkit.tokens import normalise, timed_words
from cuefuse_plugins.speech.packing import Packing
from cuefuse_plugins.speech.whisper import WhisperListener

REACH, STEP = 20.0, 0.1
"""Lags are sought up to REACH seconds either way."""
LONGEST_CUE = 12.0
"""Within a longer cue, when a word is said is too much of a guess."""
FEWEST_CUES, FEWEST_TO_MOVE = 6, 25
"""A few cues may fit the pauses at a wrong lag by chance."""
EDGE, BLOCK = 0.3, 40
CLEAR, RIVAL, AGREEING, SUPPORT = 4.0, 0.7, 0.75, 0.5
"""The best lag must fit CLEAR deviations above chance, with no other at RIVAL of its fit, and AGREEING of the blocks
of cues must fit it at SUPPORT of their own best: commercials are captioned in time even where the news is late."""
GIVES_LAG = Gives("caption_lag", Series, "words")


def _lag_track(times: Floats, lags: Floats) -> Mapping[str, Track]:
    return {"caption_lag": Series(times, lags, ["seconds"])}


def offset_from_pauses(captions: Text, speech: Floats) -> float | None:
    """The one lag at which cues begin and end with the speech, if the parts of the recording agree on it."""
    lags = np.arange(-REACH, REACH + STEP / 2, STEP)

    def rise(times: Floats) -> Floats:
        at = times[:, None] - lags
        return np.asarray((intervals.covered(speech, at, at + EDGE) - intervals.covered(speech, at - EDGE, at)).sum(0))

    # Only an end that leaves a gap says anything: the others are the next cue's start.
    gapped = np.r_[captions.starts[1:] - captions.ends[:-1] > STEP, True]
    blocks = np.array_split(np.arange(len(captions)), max(3, len(captions) // BLOCK))
    fits = np.array([rise(captions.starts[rows]) - rise(captions.ends[rows[gapped[rows]]]) for rows in blocks])
    total = fits.sum(axis=0)
    near = np.abs(lags - lags[total.argmax()]) <= 0.5
    agree = fits[:, near].max(axis=1) > SUPPORT * fits.max(axis=1)
    stands_out = total.max() > CLEAR * total[~near].std() and total[~near].max() < RIVAL * total.max()
    best = round(float(lags[total.argmax()]), 1)
    enough = len(captions) >= FEWEST_TO_MOVE or abs(best) <= 0.5
    return best if stands_out and enough and agree.mean() >= AGREEING else None


class CaptionOffset(Extractor):
    """The captions' lag in seconds, where they begin and end with the speech at one fixed offset."""

    name = "caption_offset"
    priority = 10

    def provides(self) -> Sequence[Gives]:
        return [GIVES_LAG]

    def wants(self) -> Sequence[Want]:
        return [Needs("captions", Text), Needs("quick_speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        captions, speech = inputs.tracks.required("captions", Text), inputs.tracks.required("quick_speech", Spans)
        if len(captions) < FEWEST_CUES:
            return {}
        offset = offset_from_pauses(captions, intervals.union(speech.starts, speech.ends))
        return {} if offset is None else _lag_track(np.zeros(1), np.array([offset]))


class CaptionSamples(Extractor):
    """Short stretches of speech from end to end, on which the captions' lag is measured."""

    name = "caption_samples"
    every: float = Field(
        180, ge=30, le=86_400, description="Seconds of speech between samples. There are three at least."
    )
    length: float = Field(8, ge=2, le=30, description="Seconds of speech in each.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("caption_samples", Spans, "sound")]

    def wants(self) -> Sequence[Want]:
        return [Needs("captions", Text), Needs("quick_speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        captions, speech = inputs.tracks.required("captions", Text), inputs.tracks.required("quick_speech", Spans)
        if len(captions) < FEWEST_CUES or not len(speech) or np.median(captions.ends - captions.starts) > LONGEST_CUE:
            return {}
        packing = Packing.of(
            intervals.union(speech.starts, speech.ends), within=np.array([[0, inputs.tracks.duration]])
        )
        count = max(3, round(packing.edges[-1] / self.every))
        middles = (np.arange(count) + 0.5) * packing.edges[-1] / count
        starts, ends = (packing.unpacked(np.maximum(middles + side * self.length / 2, 0)) for side in (-1, 1))
        return {"caption_samples": Spans(*intervals.union(starts, ends).T)}


def _triples(text: Text) -> list[tuple[tuple[str, ...], float]]:
    """Each run of three words, and when it starts."""
    words = [(said, word.start) for word in timed_words(text) if (said := normalise(word.text))]
    return [(tuple(said for said, _ in words[at : at + 3]), words[at][1]) for at in range(len(words) - 2)]


def lags_from_words(captions: Text, heard: Text, samples: Spans) -> tuple[Floats, Floats]:
    """The times of the samples whose words are found in the captions, and how much later they are there."""
    short = captions.take(captions.ends - captions.starts <= LONGEST_CUE)
    times, lags = [], []
    for start, end in zip(samples.starts, samples.ends, strict=True):
        said = dict(_triples(heard.between(start, end)))
        written = _triples(short.between(start - REACH, end + REACH))
        if len(delays := [time - said[triple] for triple, time in written if triple in said]) >= 3:
            times.append((start + end) / 2)
            lags.append(np.median(delays))
    return np.array(times), np.array(lags)


class CaptionLag(WhisperListener):
    """The captions' lag in seconds as it drifts, from where they hold the words that Whisper hears in a few samples."""

    name = "caption_lag"

    def provides(self) -> Sequence[Gives]:
        return [GIVES_LAG]

    def wants(self) -> Sequence[Want]:
        needs = [Needs("captions", Text), Needs("quick_speech", Spans), Needs("caption_samples", Spans)]
        return [Sound(rate=RATE, over="caption_samples"), *needs]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        samples = inputs.tracks.required("caption_samples", Spans)
        try:
            heard = self.listen(
                inputs, within=np.column_stack([samples.starts, samples.ends]), language=None, beam=1, letters=0
            )
        except CuefuseError as error:
            raise CuefuseError(
                f"{error} Whisper only checks the captions' timing here: "
                "to take them as they are, add --set extractors.caption_lag=false."
            ) from error
        times, lags = lags_from_words(inputs.tracks.required("captions", Text), heard, samples)
        if not len(lags):
            return {}
        # A sample may fall in a commercial, whose captions were timed beforehand, so no one sample decides.
        padded = np.r_[np.median(lags[:3]), lags, np.median(lags[-3:])]
        return _lag_track(times, np.median(sliding(padded, 3), axis=-1)[1:-1])
