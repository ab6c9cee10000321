"""Commercials, from the log-odds that the words give and those that sound and picture give."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    COMMERCIAL,
    Array,
    Floats,
    Gives,
    Learner,
    Needs,
    Series,
    Spans,
    State,
    Text,
    Track,
    TrackName,
    Tracks,
    intervals,
    probability,
)
from cuefuse.toolkit.framing import cover, spans_from
from cuefuse.toolkit.peaks import best_runs
from cuefuse.toolkit.tokens import is_wordless
from cuefuse_plugins.together.commercial_signs import separators

PRIOR = -1.4
"""The log-odds of a commercial where nothing says otherwise: about twelve minutes in the hour."""
STRONGEST_DENIAL = -3.0
SENTENCE_REACH, SNAP = 12.0, 4.0
"""The seconds for which a sentence's log-odds hold, and by which an edge may move."""
LONGEST_JINGLE = 15.0
DOUBT_OF_READS = 2.5
"""Log-odds taken from a sponsor read, since a decoder for broadcasts leans towards commercials."""


class Breaks(Learner):
    """Where the commercials are: `commercial_odds` joins signs and words, and its best runs are `commercial`."""

    name = "breaks"
    works_untrained = True
    signs: TrackName | None = Field(None, description="A series of log-odds from a fusion of sound and picture.")
    words: TrackName | None = Field(None, description="A series of log-odds from the words alone.")
    reads: TrackName | None = Field(None, description="A second such series, of sponsor reads. The higher counts.")
    cost: float = Field(10.0, ge=0, le=1000, description="The log-odds times seconds that a commercial must gather.")
    proof: bool = Field(False, description="Whether to ask for some sign of a commercial that music does not have too.")
    known: TrackName | None = Field(None, description="Spans that count as such proof, such as `familiar`.")

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("commercial", Spans, "together", "a commercial"),
            Gives("commercial_odds", Series, "together", "the score for a commercial"),
        ]

    def wants(self) -> Sequence[Needs]:
        odds = [Needs(name, Series, optional=True) for name in (self.signs, self.words, self.reads) if name]
        spans = ("shots", "black", "silence", *(("music", "logo", self.known) if self.proof else ()))
        signs = [Needs("commercial_signs", Series, optional=True)] if self.proof else []
        said = [Needs("sentences", Text, optional=True)] if self.signs and self.words else []
        return [*odds, *signs, *said, *(Needs(name, Spans, optional=True) for name in spans if name)]

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        signs, words, reads = (_odds_in(tracks, name) for name in (self.signs, self.words, self.reads))
        if words and reads:
            doubted = reads.column(COMMERCIAL)[intervals.nearest(reads.starts, words.starts)] - DOUBT_OF_READS
            higher = np.fmax(words.column(COMMERCIAL), doubted)
            words = Series(words.starts, higher, [COMMERCIAL], examined=words.examined)
        if signs and words and (sentences := tracks.optional("sentences", Text)):
            words = _where_spoken(words, sentences)
        odds = signs or words
        if signs and words:
            shift = _tempered(words, signs.starts + 0.5) - PRIOR
            odds = Series(signs.starts, np.nan_to_num(signs.column(COMMERCIAL), nan=PRIOR) + shift, [COMMERCIAL])
        if signs and odds and self.proof:
            log_odds, proven = odds.column(COMMERCIAL), self._is_proven(tracks, words, odds.starts + 0.5)
            odds = Series(odds.starts, np.where(proven, log_odds, np.minimum(log_odds, PRIOR)), [COMMERCIAL])
        return {"commercial": self._spans(odds, tracks), "commercial_odds": odds} if odds else {}

    def _is_proven(self, tracks: Tracks, words: Series | None, times: Floats) -> Array:
        """Whether each time is near sales talk, the frame of a spot or a lost logo, and not in a piece of music.

        Music is as loud, as repetitive and as quickly cut as any commercial, so those signs only support these.
        """
        shown = _tempered(words, times) > 0 if words else np.zeros(len(times), dtype=bool)
        if signs := tracks.optional("commercial_signs", Series):
            framed = (signs.column("spot_lengths") > 0) | (signs.column("black_frames") > 0)
            shown |= framed[intervals.nearest(signs.starts, times)]
        if (logo := tracks.optional("logo", Spans)) and len(logo):
            examined = logo.examined is None or intervals.contains(logo.examined, times)
            shown |= examined & ~intervals.contains(cover(logo), times)
        if known := tracks.get(self.known or ""):
            shown |= intervals.contains(cover(known), times)
        near = intervals.contains(intervals.union(times[shown] - SENTENCE_REACH, times[shown] + SENTENCE_REACH), times)
        if music := tracks.optional("music", Spans):
            alone = cover(music.take(np.array(music.labels, dtype=str) == "music"))
            near &= ~intervals.contains(alone[alone[:, 1] - alone[:, 0] > LONGEST_JINGLE], times)
        return near

    def _spans(self, odds: Series, tracks: Tracks) -> Spans:
        """The best runs, each with its mean probability, and with its edges moved to the nearest separator or cut."""
        times = np.append(odds.starts, max(tracks.duration, odds.starts[-1]))
        log_odds = np.nan_to_num(odds.column(COMMERCIAL), nan=PRIOR)
        inside = best_runs((log_odds * np.diff(times))[:, None], np.array([self.cost]), np.arange(len(odds)) == 0)
        runs = intervals.runs(inside[:, 0])
        snapped = edges = times[runs]
        cuts = tracks["shots"].starts if "shots" in tracks else np.empty(0)
        for marks in (cuts, np.r_[0, separators(tracks).mean(axis=1), tracks.duration]):
            if len(marks):
                near = marks[intervals.nearest(marks, edges)]
                snapped = np.where(np.abs(near - edges) <= np.minimum(SNAP, np.diff(edges) / 3), near, snapped)
        values = [probability(log_odds[first:last]).mean() for first, last in runs]
        rows = [(start, end, value, COMMERCIAL) for (start, end), value in zip(snapped, values, strict=True)]
        return spans_from(rows, duration=tracks.duration)


def _odds_in(tracks: Tracks, name: str | None) -> Series | None:
    odds = tracks.optional(name, Series) if name else None
    return odds if odds and len(odds) and COMMERCIAL in odds.columns else None


def _where_spoken(words: Series, sentences: Text) -> Series | None:
    """Without the rows of captions that only describe a sound, which say nothing against a commercial."""
    wordless = sentences.starts[np.array(list(map(is_wordless, sentences.texts)), bool)]
    spoken = words.take(~np.isin(words.starts, wordless))
    return spoken if len(spoken) else None


def _tempered(words: Series, times: Floats) -> Floats:
    """The words' log-odds at these times, or the prior where nothing was said or transcribed.

    Sales talk marks a commercial, but a spot may say anything, so the words count for less against one.
    """
    rows = np.maximum(np.searchsorted(words.starts, times) - 1, 0)
    said = words.column(COMMERCIAL)[rows]
    known = np.isfinite(said) & (np.abs(times - words.starts[rows]) <= SENTENCE_REACH)
    if words.examined is not None:
        known &= intervals.contains(words.examined, times)
    return np.where(known, np.maximum(np.maximum(said, said / 2), STRONGEST_DENIAL), PRIOR)
