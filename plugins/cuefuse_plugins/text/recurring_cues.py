"""The cues of one recording's own speakers, learned from that recording without labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse import Array, Floats, Gives, Learner, Needs, Says, Series, State, Text, Track, Tracks, intervals
from cuefuse_plugins.text.terms import hashed_terms

COHESION = ("lexical_cohesion", "cohesion")
TERM_SIGHTINGS, SPEAKER_SIGHTINGS = 10, 25
"""Imagined sightings that pull a term, and a speaker, towards neutral."""
MOST_DEVIATIONS = 3


def _standardised(values: Floats) -> Floats:
    """A few sentences misjudge their own spread, so one imagined sentence widens it."""
    centred = values - values.mean()
    return np.asarray(centred / np.sqrt((centred @ centred + 1) / len(values)))


def _at(starts: Floats, series: Series | None, columns: Sequence[str]) -> Floats:
    """The standardised sum of these columns, or nothing where there is no series."""
    if not series:
        return np.zeros(len(starts))
    total = np.nan_to_num(series.values[:, np.isin(series.columns, columns)]).sum(axis=1)
    return _standardised(total[intervals.nearest(series.starts, starts)])


def _lift(kinds: Array, weights: Floats, *, sightings: float) -> Floats:
    """For each item, the log of the mean weight of the others of its kind, where the usual weight is 1."""
    others = np.bincount(kinds, weights)[kinds] - weights
    return np.asarray(np.log((others + sightings) / (np.bincount(kinds)[kinds] - 1 + sightings)))


class RecurringCues(Learner):
    """Scores each sentence by whether its terms, and its speaker, go with likely boundaries elsewhere in the recording.

    So it picks up how an unfamiliar host moves on. The likely boundaries are a first guess from `cue_terms` and the
    dips in cohesion, and it needs no training.
    """

    name = "recurring_cues"
    works_untrained = True

    def provides(self) -> Sequence[Gives]:
        says = Says("it sounds like this recording's other boundaries", "it is unlike this recording's boundaries")
        return [Gives(self.name, Series, "words", "the likeness to other boundaries", (says,))]

    def wants(self) -> Sequence[Needs]:
        return [Needs("sentences", Text), *(Needs(name, Series, optional=True) for name in ("cue_terms", *COHESION))]

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        text = tracks.required("sentences", Text)
        if not len(text):
            return {}
        opens, closes = (
            _at(text.starts, tracks.optional("cue_terms", Series), [role, f"{role}, strongest term"])
            for role in ("opens", "closes")
        )
        windows = ["35 words", "90 words", "220 words"]
        cohesion = np.sum([_at(text.starts, tracks.optional(name, Series), windows) for name in COHESION], axis=0)
        hashes, rows = hashed_terms(text)
        terms, speakers = (np.unique(each, return_inverse=True)[1] for each in (hashes, np.array(text.speakers)))
        columns = {"opens, first guess": opens, "closes, first guess": closes}
        for role, guess in (("opens", _standardised(opens - _standardised(cohesion))), ("closes", closes)):
            weights = np.exp(np.minimum(guess, MOST_DEVIATIONS))
            weights /= weights.mean()
            lifts = _lift(terms, weights[rows], sightings=TERM_SIGHTINGS)
            columns[f"{role}, by its terms"] = np.bincount(rows, lifts) / np.sqrt(np.bincount(rows))
            columns[f"{role}, by its speaker"] = _lift(speakers, weights, sightings=SPEAKER_SIGHTINGS)
        values = np.column_stack([*columns.values()])
        return {self.name: Series(text.starts, values, [*columns], examined=text.examined)}
