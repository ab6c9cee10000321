"""Learners that judge each sentence in the light of some sixty around it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from cuefuse import (
    BOUNDARY,
    Example,
    Floats,
    Gives,
    Learner,
    Needs,
    Segments,
    Series,
    State,
    Text,
    Track,
    TrackName,
    Tracks,
    intervals,
)
from cuefuse.toolkit.targets import checked_boundaries, is_checked, label_flags, marked_labels, opening_shares
from cuefuse_plugins.text.network import forward, initial_weights
from cuefuse_plugins.text.network_inputs import WIDE, column_slices, fit_scalings, input_rows
from cuefuse_plugins.text.network_training import BATCH_ROWS, Lesson, train

FEWEST_STEPS, MOST_STEPS = 60, 2500
EVEN_BOUNDARIES = 40
"""With so many labelled boundaries, an adapted network lies halfway between its start and where training took it."""
SIDE_TASK = 0.3
"""The weight of a target that is learned only because it helps the others."""


class _SentenceNetwork(Learner):
    noun: ClassVar[str]
    track: TrackName
    reads: tuple[TrackName, ...] = Field(
        ("pacing", "lexical_cohesion"), min_length=1, max_length=30, description="Series to read at each sentence."
    )
    unreliable: tuple[TrackName, ...] = Field(
        ("lulls", "punctuation", "turns", "embeddings"),
        max_length=30,
        description="Those of them that are hidden in part of the training, so that it can do without each.",
    )
    hiding: float = Field(0.35, ge=0, le=1, description="How often each unreliable series is hidden.")
    components: int = Field(32, ge=1, le=WIDE, description="Principal components kept of a wide series.")
    width: int = Field(32, ge=2, le=256, description="Channels in each layer.")
    dilations: tuple[Annotated[int, Field(ge=1, le=128)], ...] = Field(
        (1, 2, 4, 8, 16, 1), max_length=16, description="For each layer, how many sentences it looks to each side."
    )
    members: int = Field(2, ge=1, le=16, description="Networks trained apart, whose log-odds are averaged.")
    epochs: float = Field(16, gt=0, le=1000, description=f"Passes over the sentences, up to {MOST_STEPS} batches.")
    rate: float = Field(0.004, gt=0, le=0.1, description="The learning rate.")
    adapting_rate: float = Field(0.002, gt=0, le=0.1, description="The learning rate when a fitted model is adapted.")
    dropout: float = Field(0.4, ge=0, le=0.9, description="The share of channels dropped in training.")
    seed: int = Field(0, ge=0, lt=2**32, description="Picks the first weights, the excerpts and the dropout.")

    @abstractmethod
    def _outputs(self, examples: Sequence[Example]) -> list[str]: ...

    @abstractmethod
    def _targets(self, sentences: Text, labels: Segments, outputs: Sequence[str]) -> Floats:
        """A column for each output, and then one for a side task."""

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.track, Series, "words", self.noun)]

    def wants(self) -> Sequence[Needs]:
        return [Needs("sentences", Text), *(Needs(name, Series, optional=True) for name in self.reads)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        outputs = self._outputs(examples)
        shape = {"outputs": outputs, "dilations": list(self.dilations)}
        start = start if start and all(start[name] == value for name, value in shape.items()) else {}
        scalings = start.get("scalings") or fit_scalings(
            [example.tracks for example in examples], self.reads, components=self.components
        )
        if not (outputs and scalings):
            return {}
        lesson = self._lesson(examples, scalings, outputs)
        members = []
        for member, rng in enumerate(np.random.default_rng(self.seed).spawn(self.members)):
            if start:
                weights = start["members"][member % len(start["members"])]
            else:
                inputs, rates = lesson.rows.shape[1], lesson.targets.mean(axis=0)
                weights = initial_weights(rng, inputs=inputs, width=self.width, layers=len(self.dilations), rates=rates)
            members.append(
                train(
                    weights,
                    lesson,
                    rng,
                    dilations=self.dilations,
                    steps=int(np.clip(self.epochs * len(lesson.rows) / BATCH_ROWS, FEWEST_STEPS, MOST_STEPS)),
                    rate=self.adapting_rate if start else self.rate,
                    dropout=self.dropout,
                    hiding=self.hiding,
                )
            )
        if start:
            # A few recordings are soon learned by heart, so the weights move only part of the way.
            count = sum(len(checked_boundaries(example.labels)) for example in examples)
            share = count / (count + EVEN_BOUNDARIES)
            members = [
                {name: share * new[name] + (1 - share) * old[name] for name in new}
                for new, old in zip(members, cycle(start["members"]))
            ]
        return {**shape, "scalings": scalings, "members": members}

    def _lesson(self, examples: Sequence[Example], scalings: State, outputs: Sequence[str]) -> Lesson:
        rows, targets, checked = [], [], []
        for example in examples:
            sentences = example.tracks.required("sentences", Text)
            rows.append(input_rows(scalings, example.tracks, sentences.starts))
            targets.append(self._targets(sentences, example.labels, outputs))
            checked.append(is_checked(sentences.starts, example.labels))
        slices = column_slices(scalings)
        return Lesson(
            rows=np.concatenate(rows),
            targets=np.concatenate(targets, dtype=np.float32),
            importance=np.outer(np.concatenate(checked), [1.0] * len(outputs) + [SIDE_TASK]).astype(np.float32),
            hideable=[slices[name] for name in self.unreliable if name in slices],
            noisy=[columns for name, columns in slices.items() if len(scalings[name]["mean"]) > WIDE],
        )

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        if not state:
            return {}
        sentences = tracks.required("sentences", Text)
        rows = input_rows(state["scalings"], tracks, sentences.starts)
        log_odds = np.mean([forward(weights, rows, self.dilations).log_odds for weights in state["members"]], axis=0)
        return {self.track: Series(sentences.starts, log_odds[:, :-1], state["outputs"], examined=sentences.examined)}


class Openings(_SentenceNetwork):
    """The log-odds that each sentence opens a segment, from a small convolutional network over the sentences."""

    name = "openings"
    noun = "the words' score for an opening"
    track: TrackName = Field("openings", description="The name of the track that it gives.")
    spread: float = Field(1.25, gt=0, le=600, description="Seconds by which the labelled boundaries may be off.")

    def _outputs(self, examples: Sequence[Example]) -> list[str]:
        return [BOUNDARY]

    def _targets(self, sentences: Text, labels: Segments, outputs: Sequence[str]) -> Floats:
        starts, boundaries = sentences.starts, np.append(checked_boundaries(labels), 1e9)
        nearness = np.exp(-(((starts - boundaries[intervals.nearest(boundaries, starts)]) / (6 * self.spread)) ** 2))
        return np.column_stack([opening_shares(starts, labels, spread=self.spread), nearness])


class LabelOdds(_SentenceNetwork):
    """The log-odds that each sentence has each label but the usual one, such as commercial.

    It is the same network as in `openings`. Where the training data has one label only, it gives nothing.
    """

    name = "label_odds"
    noun = "the words' score for a label"
    track: TrackName = Field("label_odds", description="The name of the track that it gives.")
    sharpen: TrackName | None = Field(
        None,
        description="A series that judges each sentence alone. It is added, so that short spans are not blurred away.",
    )

    def wants(self) -> Sequence[Needs]:
        return [*super().wants(), *([Needs(self.sharpen, Series, optional=True)] if self.sharpen else [])]

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        given = super().apply(state, tracks)
        odds, local = given.get(self.track), tracks.optional(self.sharpen, Series) if self.sharpen else None
        if not (isinstance(odds, Series) and local and len(local) and set(odds.columns) <= set(local.columns)):
            return given
        own = np.column_stack([local.column(label) for label in odds.columns])
        return {self.track: replace(odds, values=odds.values + own[intervals.nearest(local.starts, odds.starts)])}

    def _outputs(self, examples: Sequence[Example]) -> list[str]:
        return sorted(marked_labels(examples))

    def _targets(self, sentences: Text, labels: Segments, outputs: Sequence[str]) -> Floats:
        flags = label_flags(sentences, labels, outputs)
        return np.column_stack([flags, np.diff(flags, axis=0, prepend=flags[:1]).any(axis=1)])
