"""What early and late fusion have in common, so that either can be a branch."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.fusion import odds
from cuefuse.fusion.matrices import spread_rows

MOST_CLASSES = 1000
SAMPLES_A_DIMENSION = 10

HeldOut = Literal["none", "enough", "all"]
"""How many training rows a caller wants scored by models that did not see them."""


class Fusion(ABC):
    """Settings and the columns to read. What it learns is a plain state, which each method is handed."""

    columns: Sequence[int]
    presence_counts: bool
    """Whether a row's having this branch is evidence, as when it has candidates of its own. Its absence never is."""
    reads_sequences: bool
    """Whether a row's score depends on the rows around it, so that rows must come whole and in order."""
    dimensions: int
    """The most columns that one of its classifiers needs samples for."""

    def fit(self, X: Floats, y: Array, groups: Array | None = None, *, start: State | None = None) -> State:
        """Learn from rows and their class numbers; -1 marks a row that is only context for its neighbours.

        Inner folds keep each of `groups` on one side. Classifiers that can be adapted go on from the state `start`.
        """
        y = np.asarray(y, dtype=int)
        if not len(y):
            raise CuefuseError("There are no rows to learn from.")
        classes = checked_classes(max(2, int(y.max()) + 1))
        state, _ = self.learn(X, y, None if groups is None else np.asarray(groups), classes, "none", start or {})
        if state is not None:
            return state
        if given := self.given():
            return given
        if not self.has_evidence(X).any():
            raise CuefuseError("There is nothing to learn from: every column is missing from every row.")
        return {"prior": odds.log_prior(y, classes), "constant": True}

    def log_odds(self, state: State, X: Floats) -> Floats:
        """Calibrated log-odds; NaN in a row with no evidence at all.

        For two classes, those of class 1, with shape (rows,). Else each class against the rest, (rows, classes).
        A state that names one `class` gives that one's.
        """
        logs = self.log_probabilities(state, X)
        return odds.against_the_rest(logs)[:, state["class"]] if "class" in state else odds.log_odds(logs)

    def log_probabilities(self, state: State, X: Floats) -> Floats:
        """Shape (rows, classes); NaN in a row with no evidence at all."""
        checked_classes(np.size(state["prior"]))
        if state.get("constant"):
            return np.where(self.has_evidence(X)[:, None], np.ravel(state["prior"]), np.nan)
        return self._log_probabilities(state, X)

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        """What was learned, as lines of text, given what each column of X measures."""
        return ["Training had one class only."] if state.get("constant") else self._describe(state, columns)

    def shares(self, state: State, X: Floats) -> dict[str, Floats]:
        """How far each modality (early) or branch (late) moves each row's log-odds; NaN where it is missing.

        A share is the log-odds less what they would be without it, or less the prior where it stands alone.
        """
        if state.get("constant"):
            return {}
        whole, prior = self.log_odds(state, X), odds.log_odds(np.reshape(state["prior"], (1, -1)))
        shares = {}
        for name, (present, without) in self._without_each(state, X).items():
            rest = odds.log_odds(without)
            shares[name] = whole - np.where(np.isnan(rest), prior, rest)
            shares[name][~present] = np.nan
        return shares

    def mean_shares(self, states: Iterable[State], X: Floats) -> dict[str, float]:
        """How far each part moves the log-odds of these rows, as a share of how far they all do. The largest first."""
        moved: defaultdict[str, float] = defaultdict(float)
        for state in states if len(X) else ():
            for name, shares in self.shares(state, spread_rows(X)).items():
                moved[name] += float(np.nansum(np.abs(shares)))
        total = sum(moved.values()) or 1
        return {name: round(moved[name] / total, 3) for name in sorted(moved, key=lambda name: -moved[name])}

    def warnings(self, samples: Mapping[str, int]) -> list[str]:
        """A warning if the rarest class has under ten samples for each column that one classifier reads."""
        rarest = min(samples, key=samples.__getitem__, default=None)
        if rarest is None or samples[rarest] >= SAMPLES_A_DIMENSION * self.dimensions:
            return []
        return [
            f"The class {rarest!r} has {samples[rarest]:,} samples for {self.dimensions:,} dimensions, under "
            f"{SAMPLES_A_DIMENSION} for each, so it may be overfitted. Label more, or read fewer columns."
        ]

    @abstractmethod
    def learn(
        self, X: Floats, y: Array, groups: Array | None, classes: int, held_out: HeldOut, start: State
    ) -> tuple[State | None, Floats]:
        """The state, or None without evidence of two classes; and held-out log-probabilities, NaN where unscored."""

    @abstractmethod
    def adapted(self, state: State, X: Floats, y: Array) -> State:
        """The state with its adaptable classifiers trained further, and all else kept. For when rows are few."""

    @abstractmethod
    def given(self) -> State | None:
        """The state to use with no training, if published weights give one."""

    @abstractmethod
    def has_evidence(self, X: Floats) -> Array:
        """Whether each row has a value in any column that this fusion reads."""

    @abstractmethod
    def _log_probabilities(self, state: State, X: Floats) -> Floats: ...

    @abstractmethod
    def _describe(self, state: State, columns: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def _without_each(self, state: State, X: Floats) -> dict[str, tuple[Array, Floats]]:
        """For each part: the rows that have it, and the log-probabilities with it withheld."""


def checked_classes(count: int) -> int:
    if not 2 <= count <= MOST_CLASSES:
        raise CuefuseError(f"A fusion takes 2 to {MOST_CLASSES} classes, not {count:,}.")
    return count
