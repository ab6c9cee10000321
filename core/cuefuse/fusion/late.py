"""Late fusion: each branch judges a row by itself, and a combiner joins those that are present."""

from collections.abc import Mapping, Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.fusion import odds
from cuefuse.fusion.base import Fusion, HeldOut
from cuefuse.fusion.calibration import fit_calibration, fit_normalisation, is_wanted, rescaled
from cuefuse.fusion.matrices import dense, known_cells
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
        self.presence_counts = all(branch.presence_counts for branch in branches.values())
        self.reads_sequences = any(branch.reads_sequences for branch in branches.values())
        self.dimensions = max(branch.dimensions for branch in branches.values())

    def learn(
        self, X: Floats, y: Array, groups: Array | None, classes: int, held_out: HeldOut, start: State
    ) -> tuple[State | None, Floats]:
        learning = {n: b for n, b in self.branches.items() if classes > 2 or not _keeps_published_weights(b, X)}
        evidence = [rows for branch in learning.values() if (rows := branch.has_evidence(X)).any()]
        if len(evidence) > 1 and held_out != "all":
            # Branches that have the same rows hold out the same ones, so only they can stop short of every fold.
            held_out = "enough" if all(np.array_equal(rows, evidence[0]) for rows in evidence) else "all"
        learned, scores = {}, {}
        for name, branch in learning.items():
            fitted, scored = branch.learn(X, y, groups, classes, held_out, start.get("learned", {}).get(name, {}))
            if fitted is not None:
                learned[name], scores[name] = fitted, scored
        if not learned:
            return None, np.full((len(y), classes), np.nan)
        state: State = {
            "prior": odds.log_prior(y[np.any(evidence, axis=0)], classes),
            "learned": learned,
            "given": self._given_states([name for name in self.branches if name not in learned and classes == 2]),
        }
        state["joining"] = _fit_joining(self._for_learned(state), self._on_one_prior(state, scores), y)
        return state, self._of_learned(state, scores, len(y))

    def adapted(self, state: State, X: Floats, y: Array) -> State:
        learned = {name: self.branches[name].adapted(own, X, y) for name, own in state.get("learned", {}).items()}
        return state | {"learned": learned}

    def given(self) -> State | None:
        given = self._given_states(list(self.branches))
        return {"prior": np.log([0.5, 0.5]), "learned": {}, "given": given} if given else None

    def _given_states(self, names: Sequence[str]) -> dict[str, State]:
        return {name: state for name in names if (state := self.branches[name].given()) is not None}

    def has_evidence(self, X: Floats) -> Array:
        return np.asarray(np.any([branch.has_evidence(X) for branch in self.branches.values()], axis=0))

    def _branch_scores(self, state: State, X: Floats) -> dict[str, Floats]:
        states = state.get("learned", {}) | state.get("given", {})
        usable = [name for name in self.branches if name in states]
        return {name: self.branches[name].log_probabilities(states[name], X) for name in usable}

    def _log_probabilities(self, state: State, X: Floats) -> Floats:
        return self._of_all(state, self._branch_scores(state, X), X)

    def _for_learned(self, state: State) -> LateSettings:
        combiner = self.settings.combiner.for_branches([name in state["learned"] for name in self.branches])
        return self.settings.model_copy(update={"combiner": combiner})

    def _on_one_prior(self, state: State, scores: Mapping[str, Floats]) -> Floats:
        """Scores as (rows, branches, classes), as if each branch's training rows had had the usual mix of classes."""
        return odds.normalised(np.stack([scores[name] - _skew(state, name) for name in scores], axis=1))

    def _of_learned(self, state: State, scores: Mapping[str, Floats], rows: int) -> Floats:
        scores = {name: scores[name] for name in scores if name in state["learned"]}
        if not scores:
            return np.full((rows, len(state["prior"])), np.nan)
        combined = _joined(self._for_learned(state), state["joining"], self._on_one_prior(state, scores))
        if telling := [name for name in scores if self.branches[name].presence_counts]:
            present = np.column_stack([~np.isnan(scores[name][:, 0]) for name in telling])
            skews = np.array([_skew(state, name) for name in telling])
            combined = odds.normalised(combined + present @ skews / np.maximum(present.sum(axis=1, keepdims=True), 1))
        return combined

    def _of_all(self, state: State, scores: Mapping[str, Floats], X: Floats) -> Floats:
        learned = self._of_learned(state, scores, X.shape[0])
        given = [name for name in scores if name in state["given"]]
        if not given:
            return learned
        own = np.column_stack([odds.log_odds(scores[name]) for name in given])
        resting = np.column_stack([self._resting(name, state["given"][name], X) for name in given])
        weights = np.array([self._stated(name).weight for name in given])
        present = ~np.isnan(own)
        evidence = np.where(present, own - resting, 0.0)
        # Weights allow for what branches have in common, so a branch that is alone in a row keeps all its evidence.
        count = present.sum(axis=1)
        with np.errstate(invalid="ignore"):
            alone = np.where(present, resting, 0.0).sum(axis=1) / count
        alone += np.where(count > 1, evidence @ weights, evidence.sum(axis=1))
        kept = np.prod(1 - present * [self._stated(name).overlap for name in given], axis=1)
        prior = np.diff(np.ravel(state["prior"]))
        together = prior + kept * (odds.log_odds(learned) - prior) + evidence @ weights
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
                heading = f"published weights, with its evidence weighted {self._stated(name).weight:g}"
                fitted = state["given"][name]
            else:
                lines.append(f"{name}: not used, as training had no evidence for it")
                continue
            lines += [f"{name}: {heading}", *(f"  {line}" for line in branch.describe(fitted, columns))]
        if len(names := [name for name in self.branches if name in state["learned"]]) > 1:
            lines += self.settings.combiner.describe(state["joining"]["combiner"], names)
        return lines

    def _without_each(self, state: State, X: Floats) -> dict[str, tuple[Array, Floats]]:
        scores = self._branch_scores(state, X)
        return {
            name: (~np.isnan(own[:, 0]), self._of_all(state, scores | {name: np.full_like(own, np.nan)}, X))
            for name, own in scores.items()
        }


def _skew(state: State, branch: str) -> Floats:
    """How much commoner each class is in the rows that have a branch than in all of them, as a logarithm."""
    return np.asarray(np.ravel(state["learned"][branch]["prior"]) - np.ravel(state["prior"]))


def _keeps_published_weights(branch: Fusion, X: Floats) -> bool:
    """Learning from a few of its columns would throw away what the published weights say of the rest."""
    return branch.given() is not None and bool(known_cells(X[:, branch.columns], axis=0).mean() < 0.5)


def _fit_joining(settings: LateSettings, scores: Floats, y: Array) -> State:
    """Learn from held-out scores of shape (rows, branches, classes). A lone branch leaves nothing to learn."""
    branches = scores.shape[1]
    if branches == 1:
        return {}
    rows = _present(scores).any(axis=1)
    scores, y = scores[rows], y[rows]
    state: State = {"scales": [fit_normalisation(settings.normalisation, own) for own in scores.transpose(1, 0, 2)]}
    scores = _on_one_scale(state, scores)
    state["combiner"] = settings.combiner.fit(scores, y) if len(y) else settings.combiner.unlabelled(scores)
    sound = settings.combiner.is_calibrated() and settings.normalisation == "none"
    if is_wanted(settings.calibration, already_calibrated=sound):
        # The largest of three scores means less than the largest of one, so each count has its own calibration.
        state["calibrations"] = [_calibration(settings, state, scores, y, count) for count in range(1, branches + 1)]
    return state


def _joined(settings: LateSettings, state: State, scores: Floats) -> Floats:
    """Log-probabilities of shape (rows, classes); NaN where a row has no branch."""
    if scores.shape[1] == 1:
        return scores[:, 0]
    counts = _present(scores).sum(axis=1)
    combined = np.full((len(scores), scores.shape[2]), np.nan)
    if counts.any():
        combined[counts > 0] = settings.combiner.combine(state["combiner"], _on_one_scale(state, scores[counts > 0]))
    for count, calibration in enumerate(state.get("calibrations", [])[: scores.shape[1]], 1):
        skew = np.ravel(calibration["skew"])
        combined[counts == count] = rescaled(calibration, combined[counts == count] + skew) - skew
    return odds.normalised(combined)


def _calibration(settings: LateSettings, state: State, scores: Floats, y: Array, count: int) -> State:
    """For rows with `count` branches, learned from every row with at least so many by hiding the rest."""
    present, classes = _present(scores), scores.shape[2]
    rows = present.sum(axis=1) >= count
    if not rows.any():
        return {"skew": np.zeros(classes)}
    draws = np.where(present[rows], np.random.default_rng(0).random(present[rows].shape), np.inf)
    kept = draws.argsort(axis=1).argsort(axis=1) < count
    combined = settings.combiner.combine(state["combiner"], np.where(kept[:, :, None], scores[rows], np.nan))
    skew = odds.log_prior(y[rows], classes) - odds.log_prior(y, classes)
    return fit_calibration(settings.calibration, combined + skew, y[rows]) | {"skew": skew}


def _on_one_scale(state: State, scores: Floats) -> Floats:
    branches = zip(state["scales"], scores.transpose(1, 0, 2), strict=True)
    return np.stack([rescaled(scale, own) for scale, own in branches], axis=1)


def _present(scores: Floats) -> Array:
    return ~np.isnan(scores[:, :, 0])
