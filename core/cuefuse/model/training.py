"""Fits a pipeline on labelled recordings: learners, then fusion, then the decoder and titlers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuefuse.base import progress
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.features.table import Layout, Table
from cuefuse.fusion.shares import mean_shares, spread_rows
from cuefuse.model.folds import inner_folds, inner_groups
from cuefuse.model.learning import can_run, fit_learner, fit_state
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.timeline.scores import BOUNDARY, Example, Scores
from cuefuse.timeline.segments import UNKNOWN, Segments
from cuefuse.toolkit.targets import boundary_targets, span_targets


def fit_examples(
    pipeline: Config, examples: Sequence[Example], *, start: State | None = None, keep_fusion: bool = False
) -> tuple[State, State]:
    """A model's state, and facts about its training. Each plugin is handed its own part of the state `start`.

    With `keep_fusion`, only those classifiers of the fusion change that can be adapted.
    """
    spec, start = pipeline.spec, start or {}
    state: State = {"learners": {}, "series": start.get("series", {}), "fusion": {}, "titlers": {}}
    for alias, learner in progress.counted(spec.learners.items(), "learners", len(spec.learners)):
        earlier = start.get("learners", {}).get(alias)
        state["learners"][alias], examples = fit_learner(learner, examples, folds=spec.folds, start=earlier)
    if spec.fusion and not keep_fusion:
        state["series"] = spec.fusion.series_columns([example.tracks for example in examples], state["series"])
    facts: State = {"recordings": len(examples), "hours": round(sum(e.tracks.duration for e in examples) / 3600, 2)}
    if layout := pipeline.layout(state["series"]):
        with progress.task("fusion"):
            fitting = FusionFitting(pipeline, layout, examples, start.get("fusion", {}), keep_fusion)
            state["fusion"] = fitting.fit(examples)
            rows = np.concatenate([spread_rows(table.values) for table in fitting.tables])
            facts |= {
                "samples": fitting.positives(),
                "shares": mean_shares(layout.fusion, state["fusion"].values(), rows),
            }
            if spec.decoder and spec.decoder.learns:
                examples = fitting.with_out_of_fold_scores()
    else:
        examples = [replace(example, scores=pipeline.unscored(example.tracks)) for example in examples]
    if spec.decoder:
        state["decoder"] = fit_state(spec.decoder, examples, start.get("decoder"))
    for titler in spec.titlers:
        usable = [example for example in examples if can_run(titler, example.tracks)]
        state["titlers"][titler.name] = fit_state(titler, usable, start.get("titlers", {}).get(titler.name))
    return state, facts


class FusionFitting:
    """The examples' tables, measured once, and the fits made from them: one for boundaries, or one for each label."""

    def __init__(self, pipeline: Config, layout: Layout, examples: Sequence[Example], start: State, keep: bool) -> None:
        self.start, self.keep = start, keep
        self.spec, self.layout, self.examples = pipeline.spec, layout, examples
        self.tables = [layout.table(example.tracks) for example in examples]
        self.groups = inner_groups(examples)
        named = {segment.label for example in examples for segment in example.labels} - {UNKNOWN, ""}
        self.labels = sorted(named) if self.spec.detects else [BOUNDARY]

    def _targets(self, table: Table, labels: Segments, label: str) -> Array:
        if self.spec.detects:
            return span_targets(table.starts, table.ends, labels, label)
        return boundary_targets(table.starts, labels, tolerance=self.spec.tolerance, neighbours=self.spec.neighbours)

    def positives(self) -> dict[str, int]:
        pairs = list(zip(self.tables, self.examples, strict=True))
        return {
            label: sum(int((self._targets(t, e.labels, label) == 1).sum()) for t, e in pairs) for label in self.labels
        }

    def _fit_label(self, seen: Sequence[Example | None], label: str) -> State | None:
        """None when the rows are all of one class."""
        used = [(table, e, group) for table, e, group in zip(self.tables, seen, self.groups, strict=True) if e]
        targets = [self._targets(table, example.labels, label) for table, example, _ in used]
        tables, groups = [table for table, _, _ in used], [group for _, _, group in used]
        with as_plugin_error("fusion"):
            return self.layout.fit(tables, targets, groups, start=self.start.get(label), only_adapt=self.keep)

    def fit(self, examples: Sequence[Example]) -> dict[str, State]:
        states = {label: state for label in self.labels if (state := self._fit_label(examples, label))}
        if states:
            self.labels = list(states)
            return states
        if not any(len(table.starts) for table in self.tables):
            raise CuefuseError("these recordings have none of the tracks that the pipeline takes its candidates from.")
        if self.spec.detects:
            raise CuefuseError("there is nothing to learn: a label must cover some candidates, and not all of them.")
        raise CuefuseError(
            f"there is nothing to learn: no labelled boundary lies within {self.spec.tolerance:g} s of a candidate, "
            "or every candidate is that near to one. Label more, or change `tolerance` or `candidates`."
        )

    def with_out_of_fold_scores(self) -> list[Example]:
        odds: list[Floats] = [np.full((len(table.starts), len(self.labels)), np.nan) for table in self.tables]
        for fold in inner_folds(self.examples, self.spec.folds):
            for column, label in enumerate(self.labels):
                state = self._fit_label(fold.seen, label)
                for index in fold.held if state else ():
                    table = self.tables[index]
                    rows = (table.starts >= fold.start) & (table.starts < fold.end)
                    if state and rows.any():
                        odds[index][rows, column] = self.layout.fusion.log_odds(state, table.values)[rows]
        return [
            replace(example, scores=Scores(table.starts, table.ends, scores, tuple(self.labels)))
            for example, table, scores in zip(self.examples, self.tables, odds, strict=True)
        ]
