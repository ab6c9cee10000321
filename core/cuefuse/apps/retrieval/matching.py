"""Scores segments for a query of words, by its terms and its meaning, and tells a real match from the least bad."""

import json
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import TypeAlias, cast

import numpy as np

from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import Match
from cuefuse.apps.retrieval.words import WordQuery
from cuefuse.base.arrays import Array, Floats
from cuefuse.plugin.extractor import Extractor, Inputs
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Needs
from cuefuse.timeline.tracks import Series, Text
from cuefuse.timeline.trackset import Tracks

Column: TypeAlias = tuple[str, str, Floats]
"""A view, a space, and each segment's score in them."""

ROW_WORDS = 40
BRIEF = 30
"""In words. One stray word can sway the meaning of a segment that is this short."""


def matching(query: WordQuery, ranker: Ranker, among: Array, registry: Registry) -> Floats:
    """Of the segments that the mask `among` picks, those that really match get a score, and the others NaN."""
    columns = [*((name, "", scores) for name, scores in query.scores()), *_likenesses(query.text, ranker, registry)]
    among = among & query.holding_phrases()
    if ranker.views.match and sum(map(len, query.phrases)) < len(query.words):
        among = _real(ranker.views.match, query, ranker, columns, among)
    lead_in = ranker.views.lead_in * (np.diff(ranker.owners, prepend=-1) == 0)
    led = ((name, scores + lead_in * np.nan_to_num(np.roll(scores, 1))) for name, _, scores in columns)
    return ranker.scores(led, "search", among)


def _real(match: Match, query: WordQuery, ranker: Ranker, columns: list[Column], among: Array) -> Array:
    said, sure = query.said(), np.zeros(len(among), bool)
    words = np.max([np.zeros(len(among)), *(ranker.sizes(name) for name, *_ in columns)], axis=0)
    crowding = match.crowd * np.log2(len(among))  # the more segments, the better the best of them by chance
    evidence = match.said * said + match.length * np.log2(query.length) - crowding
    evidence -= match.brevity / np.sqrt(1 + words / BRIEF)
    for name, space, scores in columns:
        view = ranker.views.views[name]
        for excess in (excess for model, excess in match.vague.items() if json.dumps(model) in space):
            scores = np.where(said > 0, scores - excess, np.nan)
        evidence += view.evidence * np.nan_to_num(scores)
        if view.enough is not None:
            sure |= scores >= view.enough
        if view.paraphrase is not None and not said.any():  # no shared word has raised a likeness
            sure |= (view.evidence * (scores - view.paraphrase) > crowding) & (words >= 2 * BRIEF)
    is_mentioned = (among & (sure | (evidence >= match.least))).any()
    return np.asarray(among & (sure | (evidence >= match.least - match.slack)) & is_mentioned)


def _likenesses(query: str, ranker: Ranker, registry: Registry) -> Iterator[Column]:
    embedded = cache(lambda track, space: _embedded(query, track, space, registry))
    for name, view in ranker.views.of("search").items():
        for space, index in ranker.indexes(name).items() if view.distance else ():
            if isinstance(index, VectorIndex) and (vector := embedded(view.track, space)) is not None:
                yield name, space, 1 + index.nearness(vector)


def _embedded(query: str, track: str, space: str, registry: Registry) -> Floats | None:
    """From the extractor that described the recordings, if text is all that it reads."""
    words = query.split()
    rows = [" ".join(words[first : first + ROW_WORDS]) for first in range(0, len(words), ROW_WORDS)]
    said = Text(np.arange(len(rows)), np.arange(len(rows)) + 1, rows)
    for name, _, settings in json.loads(space):
        extractor = cast(Extractor, registry.find(name, kind="extractor").load().model_validate(settings))
        needs = [want for want in extractor.wants() if isinstance(want, Needs) and want.kind is Text]
        if needs and all(want in needs or want.optional for want in extractor.wants()):
            inputs = SimpleNamespace(tracks=Tracks({need.track: said for need in needs}, duration=len(rows)), threads=1)
            with as_plugin_error(extractor):
                if isinstance(series := extractor.extract(cast(Inputs, inputs)).get(track), Series) and len(series):
                    return np.asarray(series.values.mean(axis=0, keepdims=True))
    return None
