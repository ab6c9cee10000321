"""Commercials, from everything that is heard, seen and said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from cuefuse import (
    COMMERCIAL,
    UNKNOWN,
    Controls,
    Example,
    Floats,
    Gives,
    Learner,
    Needs,
    Scores,
    Series,
    Spans,
    State,
    Track,
    TrackName,
    Tracks,
    intervals,
    probability,
)
from cuefuse.toolkit.framing import spans_from
from cuefuse_plugins.decoders.events import Events
from cuefuse_plugins.decoders.label_evidence import HOLD
from cuefuse_plugins.together.commercial_signs import SIGNS, Sign, during, separators

PRIOR = -1.4
"""The log-odds of a commercial where no words say otherwise: about twelve minutes in the hour."""
SECONDS_A_WITNESS = 15
"""The seconds of a spot agree with one another, so this many count as one observation against the stated weights."""
STRONGEST_DENIAL = -3.0
SNAP = 4.0


class Commercial(Learner):
    """Where the commercials are. It works untrained, and learns its weights from labelled sound or video.

    It adds up the log-odds from music, loudness, cut rate, spot lengths, black frames, the logo, the anchor, sports,
    repeats and words, whichever the recording has. They are `commercial_odds`, and their best runs are `commercial`.
    """

    name = "commercial"
    works_untrained = True
    words: TrackName | None = Field(
        None, description="A series whose column `commercial` holds the log-odds from the words alone."
    )
    familiar: TrackName | None = Field(None, description="Spans of sound known from other recordings.")
    cost: float = Field(10.0, ge=0, le=1000, description="The log-odds times seconds that a commercial must gather.")

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("commercial", Spans, "together", "a commercial"),
            Gives("commercial_odds", Series, "together", "the score for a commercial"),
        ]

    def wants(self) -> Sequence[Needs]:
        needs = [need for sign in self._signs().values() for need in sign.reads]
        needs += [Needs(self.words, Series)] if self.words else []
        return [replace(need, optional=True) for need in dict.fromkeys(needs)]

    def _signs(self) -> dict[str, Sign]:
        return SIGNS | ({"familiar": during(self.familiar, 3.0)} if self.familiar else {})

    def _weights(self, state: State) -> dict[str, float]:
        """One for each sign, and `offset`, which applies wherever there is a sign to read."""
        stated = {name: sign.weight for name, sign in self._signs().items()} | {"offset": 0.0}
        return {name: float(state.get("weights", {}).get(name, weight)) for name, weight in stated.items()}

    def _evidence(self, tracks: Tracks) -> tuple[Floats, Floats] | None:
        """For each second, the words' log-odds, and a column for each weight. None without sound or picture."""
        times = np.arange(0.5, max(tracks.duration, 1.0))
        readable = [(sign, any(need.track in tracks for need in sign.reads)) for sign in self._signs().values()]
        if not any(present for _, present in readable):
            return None
        columns = [sign.measure(tracks, times) if present else np.zeros(len(times)) for sign, present in readable]
        words = self._said(tracks)
        said = _tempered(words, times) if words else np.full(len(times), PRIOR)
        return said, np.column_stack([*columns, np.ones(len(times))])

    def _said(self, tracks: Tracks) -> Series | None:
        words = tracks.optional(self.words, Series) if self.words else None
        return words if words and len(words) and COMMERCIAL in words.columns else None

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        rows = []
        for example in examples:
            if evidence := self._evidence(example.tracks):
                times, labels = np.arange(len(evidence[0])) + 0.5, example.labels.closed_at(example.tracks.duration)
                table = np.column_stack([intervals.contains(labels.intervals(COMMERCIAL), times), *evidence])
                rows.append(table[~intervals.contains(labels.intervals(UNKNOWN), times)][::3])
        # Labels that never mention commercials do not say that there are none.
        if not any(table[:, 0].any() for table in rows):
            return start or {}
        table, weights = np.concatenate(rows), self._weights(start or {})
        fitted = _refined(np.array(list(weights.values())), table[:, 2:], table[:, 1], table[:, 0])
        return {"weights": dict(zip(weights, fitted.tolist(), strict=True))}

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        odds = self._said(tracks)
        if evidence := self._evidence(tracks):
            said, signs = evidence
            total = said + signs @ np.array(list(self._weights(state).values()))
            odds = Series(np.arange(len(total), dtype=float), total, [COMMERCIAL])
        return {"commercial": self._spans(odds, tracks), "commercial_odds": odds} if odds else {}

    def _spans(self, odds: Series, tracks: Tracks) -> Spans:
        """The best runs, each with its mean probability, and with its edges moved to the nearest separator or cut."""
        ends = np.append(odds.starts[1:], max(tracks.duration, odds.starts[-1]))
        log_odds = np.nan_to_num(odds.column(COMMERCIAL), nan=PRIOR)
        gains = Scores(odds.starts, ends, (log_odds * (ends - odds.starts))[:, None], (COMMERCIAL,))
        edges = Events(threshold=0, cost=self.cost).decode({}, gains, tracks, Controls()).intervals(COMMERCIAL)
        values = [probability(log_odds[a:b]).mean() for a, b in np.searchsorted(odds.starts, edges)]
        cuts = tracks["shots"].starts if "shots" in tracks else np.empty(0)
        snapped = edges
        for marks in (cuts, np.r_[0, separators(tracks).mean(axis=1), tracks.duration]):
            if len(marks):
                near = marks[intervals.nearest(marks, edges)]
                snapped = np.where(np.abs(near - edges) <= np.minimum(SNAP, np.diff(edges) / 3), near, snapped)
        rows = [(start, end, value, COMMERCIAL) for (start, end), value in zip(snapped, values, strict=True)]
        return spans_from(rows, duration=tracks.duration)


def _tempered(words: Series, times: Floats) -> Floats:
    """The words' log-odds at these times, or the prior where nothing was said or transcribed.

    Sales talk marks a commercial, but a spot may say anything, so the words count for less against one.
    """
    rows = np.maximum(np.searchsorted(words.starts, times) - 1, 0)
    said = words.column(COMMERCIAL)[rows]
    known = np.isfinite(said) & (np.abs(times - words.starts[rows]) <= HOLD)
    if words.examined is not None:
        known &= intervals.contains(words.examined, times)
    return np.where(known, np.maximum(np.maximum(said, said / 2), STRONGEST_DENIAL), PRIOR)


def _refined(stated: Floats, signs: Floats, said: Floats, truth: Floats) -> Floats:
    """Logistic regression on every third second, on top of the words, with a unit Gaussian prior at `stated`."""
    from scipy.optimize import minimize

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, moved, worth = said + signs @ weights, weights - stated, 3 / SECONDS_A_WITNESS
        errors = probability(odds) - truth
        misfit = np.sum(np.logaddexp(0, odds) - truth * odds)
        return float(worth * misfit + moved @ moved / 2), worth * errors @ signs + moved

    return np.asarray(minimize(loss, stated, jac=True, method="L-BFGS-B").x)
