"""A fusion as a learner, so that its log-odds are a track which later steps can read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from cuefuse import (
    BOUNDARY,
    Candidates,
    Example,
    FusionSection,
    Gives,
    Layout,
    Learner,
    Needs,
    Says,
    Series,
    State,
    Track,
    TrackName,
    Tracks,
    intervals,
)
from cuefuse.toolkit.targets import boundary_targets, marked_labels, span_targets


@dataclass(frozen=True)
class _Noted:
    """Each track's kind and modality as training noted them, since a later recording may lack the track."""

    kinds: Mapping[str, Sequence[str]]

    def require(self, track: str) -> Gives:
        kind, modality = self.kinds.get(track, (Series.__name__, track))
        return Gives(track, next(known for known in Track.__subclasses__() if known.__name__ == kind), modality)


class Fused(Learner):
    """The log-odds of a fusion of its own, as a series: of each label over spans, or of a boundary at times.

    `candidates` and `fusion` are written as a pipeline's are. Where none of its columns is known, it is absent.
    """

    name = "fusion"
    track: TrackName = Field("fused", description="The name of the track that it gives.")
    modality: TrackName = Field("together", description="The modality that the track counts as.")
    candidates: Candidates = Field(Candidates(windows=1), description="The spans or times that are judged.")
    fusion: FusionSection = Field(description="How the columns become log-odds.")
    labels: tuple[str, ...] = Field((), max_length=20, description="By default all but the usual one.")
    tolerance: float = Field(5.0, gt=0, le=600, description="Seconds by which a time may miss its boundary.")
    plus: TrackName | None = Field(None, description="A series of log-odds that is added, label by label.")

    def provides(self) -> Sequence[Gives]:
        cues = "the words" if self.modality == "words" else "other cues"
        says = Says(f"{cues} suggest a {{column}}", f"{cues} suggest no {{column}}")
        return [Gives(self.track, Series, self.modality, says=(says,))]

    def wants(self) -> Sequence[Needs]:
        names = [*self.candidates.tracks(), *self._read_tracks(), *filter(None, [self.plus])]
        return [Needs(name, optional=True) for name in dict.fromkeys(names)]

    @property
    def works_untrained(self) -> bool:  # type: ignore[override]
        return bool(self._labels([]) and self._layout({}).fusion.given())

    def _read_tracks(self) -> list[str]:
        return [name for branch in self.fusion.leaves() for name in branch.read_tracks()]

    def _labels(self, examples: Sequence[Example]) -> Sequence[str]:
        return self.labels or sorted(marked_labels(examples)) if self.candidates.are_spans else [BOUNDARY]

    def _layout(self, state: State) -> Layout:
        return Layout(self.candidates, self.fusion, _Noted(state.get("kinds", {})), state.get("series", {}))

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        seen = {name: e.tracks[name] for e in reversed(examples) for name in self._read_tracks() if name in e.tracks}
        start = start or {}
        if not self._labels(examples):
            return {}
        if not seen:
            return start
        kinds = {name: [type(track).__name__, track.modality] for name, track in seen.items()}
        state: State = {
            "kinds": start.get("kinds", {}) | kinds,
            "series": self.fusion.series_columns([example.tracks for example in examples], start.get("series", {})),
            "fusion": {},
        }
        layout = self._layout(state)
        tables = [layout.table(example.tracks) for example in examples]
        for label in self._labels(examples):
            targets = [
                span_targets(table.starts, table.ends, example.labels.closed_at(example.tracks.duration), label)
                if label != BOUNDARY
                else boundary_targets(table.starts, example.labels, tolerance=self.tolerance, neighbours=0)
                for table, example in zip(tables, examples, strict=True)
            ]
            earlier = start.get("fusion", {}).get(label)
            if fitted := layout.fit(tables, targets, [example.group for example in examples], start=earlier):
                state["fusion"][label] = fitted
        # Labels that never mention a kind of span do not say that there are none.
        return state if state["fusion"] else start

    def fitted(self, state: State) -> tuple[Layout, Mapping[str, State]]:
        """Its columns, and its fusion's state for each label. The reasons for a label are found from these."""
        layout = self._layout(state)
        return layout, state.get("fusion") or dict.fromkeys(self._labels([]), layout.fusion.given() or {})

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Track]:
        if not (state or self.works_untrained):
            return {}
        layout, fitted = self.fitted(state)
        table = layout.table(tracks)
        if np.isnan(table.values).all():
            return {}
        odds = np.column_stack([layout.fusion.log_odds(own, table.values) for own in fitted.values()])
        added = tracks.optional(self.plus, Series) if self.plus else None
        if added and len(added) and set(fitted) <= set(added.columns):
            odds += np.column_stack(list(map(added.column, fitted)))[intervals.nearest(added.starts, table.starts)]
        source = tracks.get(self.candidates.spans or "")
        return {self.track: Series(table.starts, odds, list(fitted), examined=source.examined if source else None)}

    def describe(self, state: State) -> list[str]:
        return [
            f"{label}: {line}"
            for label, fitted in state.get("fusion", {}).items()
            for layout in [self._layout(state)]
            for line in layout.fusion.describe(fitted, layout.columns)
        ]
