"""From learned branches' scores, of shape (rows, branches, classes), to one calibrated score."""

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion import odds
from cuefuse.fusion.calibration import fit_calibration, fit_normalisation, is_wanted, rescaled
from cuefuse.fusion.settings import LateSettings


def fit_joining(settings: LateSettings, scores: Floats, y: Array) -> State:
    """Learn from held-out scores. A lone branch, or no held-out row, leaves nothing to learn."""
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


def joined(settings: LateSettings, state: State, scores: Floats) -> Floats:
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
