"""The cascade behind `--fast`: cheap cues choose where words are worth transcribing."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Points, Spans, Track, Tracks, Want, intervals

BEFORE, AFTER = 2.0, 8.0
"""Seconds over which a cue's pull fades. A story's opening words say more than the last words of the one before."""
FAINT, PERIOD = -1.5, 20.0
LONGEST_PIECE = 4.0
PAUSE, CUT, NEW_SPEAKER = 0.5, 0.7, 0.7
"""A pause of PAUSE seconds has a strength of about 0.7, and the others add theirs to the nearest opening."""


def _in_pieces(speech: Spans) -> Spans:
    """Long stretches of speech cut into equal pieces, so that a part of one can be skipped."""
    counts = np.maximum(np.ceil((speech.ends - speech.starts) / LONGEST_PIECE), 1).astype(int)
    lengths = np.repeat((speech.ends - speech.starts) / counts, counts)
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    starts = np.repeat(speech.starts, counts) + places * lengths
    order = np.argsort(starts, kind="stable")
    return Spans(starts[order], (starts + lengths)[order])


def _strengths(speech: Spans, tracks: Tracks) -> Floats:
    """For each stretch of speech, how much it looks like an opening."""
    pauses = speech.starts - np.r_[-np.inf, np.maximum.accumulate(speech.ends)][:-1]
    strengths = np.log1p(np.clip(pauses, 0, 5) / PAUSE)
    for name, strength in (("shots", CUT), ("speaker_changes", NEW_SPEAKER)):
        if name in tracks:
            times = tracks[name].starts
            opened = intervals.nearest(speech.starts, times)
            strengths[opened] += strength / (1 + np.abs(speech.starts[opened] - times))
    return np.asarray(strengths)


def _merits(speech: Spans, strengths: Floats) -> Floats:
    """The strongest pull on each stretch, in logs, of the openings before it and after it."""
    logs = np.log(strengths + 1e-9)
    behind = np.maximum.accumulate(logs + speech.starts / AFTER) - speech.starts / AFTER
    ahead = np.maximum.accumulate((logs - speech.starts / BEFORE)[::-1])[::-1] + speech.starts / BEFORE
    # Far from any cue, the end of every PERIOD goes first: a short gap hides less than a long one.
    return np.asarray(np.max([behind, ahead, FAINT - speech.starts % PERIOD / PERIOD], axis=0))


class WorthHearing(Extractor):
    """All of the recording but the speech that is farthest from any pause, cut or new speaker, and music alone."""

    name = "worth_hearing"
    version = 3
    share: float = Field(0.9, gt=0, le=1, description="The share of the speech that is kept, at most.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("worth_hearing", Spans, "sound")]

    def wants(self) -> Sequence[Want]:
        cues = (("shots", Spans), ("speaker_changes", Points), ("music", Spans))
        return [Needs("quick_speech", Spans), *(Needs(name, kind, optional=True) for name, kind in cues)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        return {"worth_hearing": self.choose(inputs.tracks.required("quick_speech", Spans), inputs.tracks)}

    def choose(self, speech: Spans, tracks: Tracks) -> Spans:
        """The spans to transcribe, given the stretches of `speech` and whichever cues `tracks` holds."""
        speech = _in_pieces(speech)
        skipped = np.zeros(len(speech), bool)
        if len(speech):
            lengths, merits = speech.ends - speech.starts, _merits(speech, _strengths(speech, tracks))
            if music := tracks.optional("music", Spans):
                alone = music.take(np.array([label == "music" for label in music.labels], bool))
                skipped = (
                    intervals.covered(intervals.union(alone.starts, alone.ends), speech.starts, speech.ends)
                    > 0.9 * lengths
                )
            order = np.argsort(-merits, kind="stable")
            # The stretch that crosses the limit is kept, so that a recording with a single one is heard.
            skipped[order] |= np.cumsum((lengths * ~skipped)[order]) - lengths[order] >= self.share * lengths.sum()
        runs = intervals.runs(skipped)
        holes = intervals.union(speech.starts[runs[:, 0]], speech.ends[runs[:, 1] - 1])
        return Spans(*intervals.complement(holes, 0, tracks.duration).T)
