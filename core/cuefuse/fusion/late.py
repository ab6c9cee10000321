"""Late fusion: each branch judges a row by itself, and a combiner joins those that are present."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse.arrays import Array, Floats, State
from cuefuse.errors import CuefuseError, suggestion
from cuefuse.fusion import odds
from cuefuse.fusion.base import Fusion, HeldOut
from cuefuse.fusion.calibration import fit_calibration, fit_normalisation, is_wanted, rescaled
from cuefuse.fusion.matrices import dense
from cuefuse.fusion.settings import LateSettings, Stated


class Late(Fusion):
    """Branches, which may be fusions of either kind, then normalisation, a combiner and calibration.

    A branch that training has no evidence for keeps its published weights, if it has any, and is added to the
    combiner's result as `settings.stated` says. Otherwise it is left out.
    """

    def __init__(self, settings: LateSettings, branches: Mapping[str, Fusion]) -> None:
        if not branches:
            raise CuefuseError("Late fusion needs at least one branch.")
        for name in set(settings.stated or ()) - set(branches):
            raise CuefuseError(f"`stated` names an unknown branch {name!r}. {suggestion(name, branches)}")
        self.settings = settings
        self.branches = dict(branches)
        self.columns = sorted({column for branch in branches.values() for column in branch.columns})

    def learn(
        self, X: Floats, y: Array, groups: Array | None, classes: int, held_out: HeldOut
    ) -> tuple[State | None, Floats]:
        settings = self.settings
        wanted = self._held_out_wanted(X, held_out)
        results = {name: branch.learn(X, y, groups, classes, wanted) for name, branch in self.branches.items()}
        scores = {name: scored for name, (state, scored) in results.items() if state is not None}
        if not scores:
            return None, np.full((len(y), classes), np.nan)
        untrained = [name for name in self.branches if name not in scores and classes == 2]
        state: State = {
            "prior": odds.log_prior(y, classes),
            "learned": {name: results[name][0] for name in scores},
            "given": self._given_states(untrained),
            "normalisation": {name: fit_normalisation(settings.normalisation, scores[name]) for name in scores},
            "combiner": None,
            "calibration": {},
        }
        if len(scores) == 1:
            return state, next(iter(scores.values()))

        stacked, rows = self._stacked(state, scores)
        state["combiner"] = settings.combiner.fit(stacked, y[rows])
        sound = settings.combiner.is_calibrated() and settings.normalisation == "none"
        if is_wanted(settings.calibration, already_calibrated=sound):
            state["calibration"] = fit_calibration(settings.calibration, self._combined(state, scores, len(y)), y)
        return state, self._combined(state, scores, len(y))

    def _held_out_wanted(self, X: Floats, held_out: HeldOut) -> HeldOut:
        """Branches that have the same rows hold out the same ones, so only they can stop short of every fold."""
        evidence = [rows for branch in self.branches.values() if (rows := branch.has_evidence(X)).any()]
        if len(evidence) < 2 or held_out == "all":
            return held_out
        return "enough" if all(np.array_equal(rows, evidence[0]) for rows in evidence) else "all"

    def given(self) -> State | None:
        given = self._given_states(list(self.branches))
        return {"prior": np.log([0.5, 0.5]), "learned": {}, "given": given, "combiner": None} if given else None

    def _given_states(self, names: Sequence[str]) -> dict[str, State]:
        return {name: state for name in names if (state := self.branches[name].given()) is not None}

    def has_evidence(self, X: Floats) -> Array:
        found: Array = np.any([branch.has_evidence(X) for branch in self.branches.values()], axis=0)
        return found

    def foreign(self) -> list[str]:
        inside = [value for _, value in self.settings.combiner if hasattr(value, "get_params")]
        return [*map(repr, inside), *(found for branch in self.branches.values() for found in branch.foreign())]

    def branch_log_odds(self, state: State, X: Floats) -> dict[str, Floats]:
        """Each usable branch's own calibrated log-odds, NaN where it is missing."""
        return {name: odds.log_odds(scores) for name, scores in self._branch_scores(state, X).items()}

    def _branch_scores(self, state: State, X: Floats) -> dict[str, Floats]:
        states = state.get("learned", {}) | state.get("given", {})
        return {
            name: branch.log_probabilities(states[name], X) for name, branch in self.branches.items() if name in states
        }

    def _log_probabilities(self, state: State, X: Floats) -> Floats:
        return self._joined(state, self._branch_scores(state, X), X)

    def _stacked(self, state: State, scores: Mapping[str, Floats]) -> tuple[Floats, Array]:
        """What the combiner reads, and which rows those are."""
        stacked = np.stack([rescaled(state["normalisation"][name], scores[name]) for name in scores], axis=1)
        rows = ~np.isnan(stacked[:, :, 0]).all(axis=1)
        return stacked[rows], rows

    def _combined(self, state: State, scores: Mapping[str, Floats], count: int) -> Floats:
        combined = np.full((count, len(state["prior"])), np.nan)
        if state["combiner"] is None:
            return next(iter(scores.values()), combined)
        stacked, rows = self._stacked(state, scores)
        if rows.any():
            combined[rows] = self.settings.combiner.combine(state["combiner"], stacked)
        return rescaled(state["calibration"], combined)

    def _joined(self, state: State, scores: Mapping[str, Floats], X: Floats) -> Floats:
        learned = self._combined(state, {name: scores[name] for name in scores if name in state["learned"]}, X.shape[0])
        given = [name for name in scores if name in state["given"]]
        if not given:
            return learned
        own = np.column_stack([odds.log_odds(scores[name]) for name in given])
        resting = np.column_stack([self._resting(name, state["given"][name], X) for name in given])
        weights = np.array([self._stated(name).weight for name in given])
        present = ~np.isnan(own)
        evidence = np.where(present, own - resting, 0.0)
        with np.errstate(invalid="ignore"):
            alone = np.where(present, resting, 0.0).sum(axis=1) / present.sum(axis=1) + evidence.sum(axis=1)
        together = odds.log_odds(learned) + evidence @ weights
        return odds.from_log_odds(np.where(np.isnan(together), alone, together))

    def _stated(self, name: str) -> Stated:
        return (self.settings.stated or {}).get(name, Stated())

    def _resting(self, name: str, state: State, X: Floats) -> Floats:
        """What a given branch says of each row when the columns that the row has hold their usual values."""
        resting, branch = self._stated(name).resting, self.branches[name]
        if isinstance(resting, float):
            return np.full(X.shape[0], resting)
        if resting is not None and len(resting) != len(branch.columns):
            raise CuefuseError(f"The branch {name!r} has {len(branch.columns)} columns, but {len(resting)} resting.")
        usual = np.zeros(X.shape[1])
        usual[branch.columns] = resting or 0.0
        return branch.log_odds(state, np.where(np.isnan(dense(X)), np.nan, usual))

    def _describe(self, state: State, columns: Sequence[str]) -> list[str]:
        lines = []
        for name, branch in self.branches.items():
            if name in state["learned"]:
                heading, fitted = "learned", state["learned"][name]
            elif name in state["given"]:
                heading, fitted = (
                    f"published weights, counted {self._stated(name).weight:g} times",
                    state["given"][name],
                )
            else:
                lines.append(f"{name}: not used, as training had no evidence for it")
                continue
            lines += [f"{name}: {heading}", *(f"  {line}" for line in branch.describe(fitted, columns))]
        if state["combiner"] is not None:
            names = [name for name in self.branches if name in state["learned"]]
            lines += self.settings.combiner.describe(state["combiner"], names)
        return lines

    def _without_each(self, state: State, X: Floats) -> dict[str, tuple[Array, Floats]]:
        scores = self._branch_scores(state, X)
        return {
            name: (~np.isnan(own[:, 0]), self._joined(state, scores | {name: np.full_like(own, np.nan)}, X))
            for name, own in scores.items()
        }
