"""Fits a pipeline on labelled recordings: learners, then fusion, then the decoder and titlers.

Each label has a fusion of its own, against all else. Labels that exclude each other share one instead, whose state
lists its `labels` in the order of its classes, with "" for the background.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuefuse.base import progress
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.config.spec import Spec
from cuefuse.features.table import Layout, Table
from cuefuse.fusion import odds
from cuefuse.fusion.base import Fusion
from cuefuse.fusion.matrices import spread_rows
from cuefuse.model.learning import can_run, fit_learner, fit_state, inner_folds, inner_groups
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.timeline.scores import BOUNDARY, Example, Scores
from cuefuse.timeline.segments import UNKNOWN
from cuefuse.toolkit.targets import LEFT_OUT, boundary_targets, span_targets

PLENTY_OF_BOUNDARIES = 1000
"""With so many scored out of fold, more folds would barely move a decoder."""


def fit_examples(
    pipeline: Config, examples: Sequence[Example], *, start: State | None = None, keep_fusion: bool = False
) -> tuple[State, State]:
    """A model's state, and facts about its training. Each plugin is handed its own part of the state `start`.

    With `keep_fusion`, only those classifiers of the fusion change that can be adapted.
    """
    spec, start = pipeline.spec, start or {}
    learned, examples = fit_learners(spec, examples, start.get("learners", {}))
    state: State = {"learners": learned, "series": start.get("series", {}), "fusion": {}, "titlers": {}}
    if spec.fusion and not keep_fusion:
        state["series"] = spec.fusion.series_columns([example.tracks for example in examples], state["series"])
    facts: State = {"recordings": len(examples), "hours": round(sum(e.tracks.duration for e in examples) / 3600, 2)}
    if layout := pipeline.layout(state["series"]):
        with progress.task("fusion"):
            fitting = FusionFitting(pipeline, layout, examples, start.get("fusion", {}), keep_fusion)
            state["fusion"] = fitting.fit()
            rows = np.concatenate([spread_rows(table.values) for table in fitting.tables])
            facts |= {
                "samples": fitting.positives(),
                "shares": layout.fusion.mean_shares(state["fusion"].values(), rows),
            }
            if spec.decoder and spec.decoder.learns:
                examples = fitting.with_out_of_fold_scores(list(states_by_label(state["fusion"])))
    else:
        examples = [replace(example, scores=pipeline.unscored(example.tracks)) for example in examples]
    if spec.decoder:
        state["decoder"] = fit_state(spec.decoder, examples, start.get("decoder"))
    for titler in spec.titlers:
        usable = [example for example in examples if can_run(titler, example.tracks)]
        state["titlers"][titler.name] = fit_state(titler, usable, start.get("titlers", {}).get(titler.name))
    return state, facts


def fit_learners(spec: Spec, examples: Sequence[Example], start: State) -> tuple[State, Sequence[Example]]:
    """Each learner's state, and the examples with all their out-of-fold tracks added."""
    states = {}
    for alias, learner in progress.counted(spec.learners.items(), "learners", len(spec.learners)):
        states[alias], examples = fit_learner(learner, examples, folds=spec.folds, start=start.get(alias))
    return states, examples


class FusionFitting:
    """The examples' tables, measured once, and the fits made from them: for boundaries, or for labels."""

    def __init__(self, pipeline: Config, layout: Layout, examples: Sequence[Example], start: State, keep: bool) -> None:
        self.start, self.keep = start, keep
        self.spec, self.layout, self.examples = pipeline.spec, layout, examples
        self.tables = [layout.table(example.tracks) for example in examples]
        self.groups = inner_groups(examples)
        named = {segment.label for example in examples for segment in example.labels} - {UNKNOWN, ""}
        self.labels = sorted(named) if self.spec.detects else [BOUNDARY]
        self.targets = list(map(self._targets, self.tables, examples))
        # Published weights and networks answer for one label.
        could_share = len(self.labels) > 1 and not (start or layout.fusion.given() or layout.fusion.reads_sequences)
        self.is_shared = could_share and self.spec.decoder is not None and self.spec.decoder.are_exclusive(examples)

    def _targets(self, table: Table, example: Example) -> Array:
        """Shape (rows, labels)."""
        spec, truth = self.spec, example.labels
        if spec.detects:
            each = [span_targets(table.starts, table.ends, truth, label) for label in self.labels]
            return np.reshape(each, (len(self.labels), len(table.starts))).T
        return boundary_targets(table.starts, truth, tolerance=spec.tolerance, neighbours=spec.neighbours)[:, None]

    def positives(self) -> dict[str, int]:
        counts = zip(self.labels, (np.concatenate(self.targets) == 1).sum(axis=0).tolist(), strict=True)
        return {label: count for label, count in counts if count}

    def _fit(self, seen: Sequence[Example | None]) -> dict[str, State]:
        """It lacks a label whose rows are all of one class."""
        used = {index: example for index, example in enumerate(seen) if example}
        tables, groups = [self.tables[index] for index in used], [self.groups[index] for index in used]
        targets = [
            self.targets[index] if e is self.examples[index] else self._targets(table, e)
            for table, (index, e) in zip(tables, used.items(), strict=True)
        ]
        with as_plugin_error("fusion"):
            if self.is_shared:
                names, classes = _as_classes(targets, self.labels)
                state = self.layout.fit(tables, classes, groups)
                return {", ".join(filter(None, names)): state | {"labels": names}} if state else {}
            states = {
                label: self.layout.fit(
                    tables, [own[:, at] for own in targets], groups, start=self.start.get(label), only_adapt=self.keep
                )
                for at, label in enumerate(self.labels)
            }
        return {label: state for label, state in states.items() if state}

    def fit(self) -> dict[str, State]:
        if states := self._fit(self.examples):
            return states
        if not any(len(table.starts) for table in self.tables):
            raise CuefuseError("these recordings have none of the tracks that the pipeline takes its candidates from.")
        if self.spec.detects:
            raise CuefuseError("there is nothing to learn: a label must cover some candidates, and not all of them.")
        raise CuefuseError(
            f"there is nothing to learn: no labelled boundary lies within {self.spec.tolerance:g} s of a candidate, "
            "or every candidate is that near to one. Label more, or change `tolerance` or `candidates`."
        )

    def with_out_of_fold_scores(self, labels: Sequence[str]) -> list[Example]:
        log_odds: list[Floats] = [np.full((len(table.starts), len(labels)), np.nan) for table in self.tables]
        for fold in inner_folds(self.examples, self.spec.folds):
            states = self._fit(fold.seen)
            for index in fold.held:
                table = self.tables[index]
                rows = (table.starts >= fold.start) & (table.starts < fold.end)
                scored = log_odds_by_label(self.layout.fusion, states, table.values) if rows.any() else {}
                for label in scored.keys() & labels:
                    log_odds[index][rows, labels.index(label)] = scored[label][rows]
            is_scored = ~np.isnan(np.concatenate(log_odds)).all(axis=1)
            if not self.spec.detects and (np.concatenate(self.targets)[is_scored] == 1).sum() >= PLENTY_OF_BOUNDARIES:
                break
        return [
            replace(example, scores=Scores(table.starts, table.ends, scores, tuple(labels)))
            for example, table, scores in zip(self.examples, self.tables, log_odds, strict=True)
        ]


def _as_classes(targets: Sequence[Array], labels: Sequence[str]) -> tuple[list[str], list[Array]]:
    """The labels that occur, with "" for the background, and each row's place among them. Of two, the rarer wins."""
    whole = np.concatenate(targets)
    claims = np.column_stack([(whole == 0).all(axis=1), whole == 1])
    best = np.where(claims.any(axis=1), (claims / (claims.sum(axis=0) + 1)).argmax(axis=1), LEFT_OUT)
    occurring = np.unique(best[best != LEFT_OUT])
    classes = np.where(best == LEFT_OUT, LEFT_OUT, np.searchsorted(occurring, best))
    return [["", *labels][at] for at in occurring], np.split(classes, np.cumsum([len(own) for own in targets])[:-1])


def states_by_label(states: Mapping[str, State]) -> dict[str, State]:
    """For each label, the state with which `Fusion.log_odds` answers for it."""
    found = {name: state for name, state in states.items() if "labels" not in state}
    for state in states.values():
        found |= {label: state | {"class": number} for number, label in enumerate(state.get("labels", ())) if label}
    return found


def log_odds_by_label(fusion: Fusion, states: Mapping[str, State], X: Floats) -> dict[str, Floats]:
    if not len(X):
        return dict.fromkeys(states_by_label(states), np.empty(0))
    found: dict[str, Floats] = {}
    for name, state in states.items():
        if "labels" in state:
            each = odds.against_the_rest(fusion.log_probabilities(state, X))
            found |= {label: own for label, own in zip(state["labels"], each.T, strict=True) if label}
        else:
            found[name] = fusion.log_odds(state, X)
    return found
