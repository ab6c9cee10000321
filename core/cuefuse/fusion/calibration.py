"""Turning a classifier's or a combiner's scores into sound probabilities, and putting branches on one scale."""

from typing import Literal

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion import odds

Calibration = Literal["auto", "sigmoid", "isotonic", "none"]
Normalisation = Literal["none", "zscore", "minmax", "rank"]
FEWEST_ROWS = 20
"""Fewer held-out rows cannot tell one alternative from another."""


def is_wanted(method: Calibration, *, already_calibrated: bool) -> bool:
    return method != "none" and not (method == "auto" and already_calibrated)


def fit_calibration(method: Calibration, scores: Floats, y: Array) -> State:
    """Learn from held-out `scores` of shape (rows, classes), which are NaN in rows that were not held out."""
    scored = ~np.isnan(scores[:, 0])
    has_unscored_class = not np.isin(y[y >= 0], y[scored]).all()
    scores, y = scores[scored], y[scored]
    if len(held := np.unique(y)) < 2:
        return {}
    if method != "isotonic" and has_unscored_class:
        # A class that was never held out is no rarer for it, so it is treated like the others.
        state = fit_calibration(method, scores[:, held], np.searchsorted(held, y))
        bias = np.full(scores.shape[1], np.mean(state.get("bias", 0.0)))
        bias[held] = state.get("bias", 0.0)
        return state | {"bias": bias}
    if odds.are_few(y, scores.shape[1]):
        return _temperature(scores, y)
    if method == "isotonic":
        values = odds.log_odds(odds.normalised(scores)).reshape(len(y), -1)
        labels = range(scores.shape[1])[-values.shape[1] :]
        return {"curves": [_isotonic(column, y == label) for column, label in zip(values.T, labels, strict=True)]}
    centre, prior = scores.mean(axis=0), odds.log_prior(y, scores.shape[1])
    spread = float(np.sqrt((scores - centre).var(axis=1).mean()))
    if spread < 1e-9:
        return {"bias": prior - centre}
    # A floor on the slope keeps a few unlucky held-out rows from flattening or reversing the ranking.
    slope, bias = odds.fit_pool(
        (scores - centre)[:, None] / spread, y, usual=np.ones(1), penalty=0.05, least=0.05, offset=prior
    )
    return {"slope": float(slope[0]) / spread, "bias": prior + bias - centre * slope[0] / spread}


def _temperature(scores: Floats, y: Array) -> State:
    """A slope alone, which leaves the classifier's answers as they are. A few rows would mislead any bias."""
    spread, slopes = float(np.sqrt(scores.var(axis=1).mean())), np.linspace(0.3, 5, 48)
    if spread < 1e-9:
        return {}
    likelihoods = odds.normalised(slopes[:, None, None] * scores / spread)[:, np.arange(len(y)), y].sum(axis=1)
    return {"slope": float(slopes[np.argmax(likelihoods - (slopes - 1) ** 2 / 2)]) / spread}


def _isotonic(values: Floats, hits: Array) -> State:
    from sklearn.isotonic import IsotonicRegression

    doubt = 1 / (len(hits) + 2)
    curve = IsotonicRegression(y_min=doubt, y_max=1 - doubt).fit(values, hits.astype(float))
    return {"from": curve.X_thresholds_, "to": _logit(curve.y_thresholds_)}


def fit_normalisation(method: Normalisation, scores: Floats) -> State:
    """A map of one branch's log-odds to a common scale, learned from its held-out log-probabilities."""
    values = odds.log_odds(scores[~np.isnan(scores[:, 0])])
    if method == "none" or values.size == 0 or np.ptp(values) == 0:
        return {}
    columns = values.reshape(len(values), -1).T
    return {"curves": [_common_scale(method, column) for column in columns]}


def _common_scale(method: Normalisation, values: Floats) -> State:
    shares = (np.arange(200) + 0.5) / 200
    if method == "zscore":
        reach = np.array([-50.0, 50.0])
        return {"from": values.mean() + reach * values.std(), "to": reach}
    if method == "minmax":
        return {"from": values.min() + shares * np.ptp(values), "to": _logit(shares)}
    knots, ties = np.unique(np.quantile(values, shares), return_inverse=True)
    return {"from": knots, "to": _logit(np.bincount(ties, shares) / np.bincount(ties))}


def _logit(shares: Floats) -> Floats:
    return odds.log(shares) - odds.log(1 - shares)


def rescaled(state: State, scores: Floats) -> Floats:
    """Log-probabilities under a fitted calibration or normalisation. An empty state changes nothing."""
    if "curves" not in state:
        return odds.normalised(scores * float(state.get("slope", 1.0)) + np.reshape(state.get("bias", 0.0), -1))
    values = odds.log_odds(odds.normalised(scores))
    columns = zip(np.atleast_2d(values.T), state["curves"], strict=True)
    mapped = np.column_stack([np.interp(column, curve["from"], curve["to"]) for column, curve in columns])
    return odds.from_log_odds(np.where(np.isnan(values), np.nan, mapped.reshape(values.shape)))


def best_alternative(scores: Floats, y: Array) -> int:
    """Of a classifier's alternatives the first, unless another's calibrated log-loss is lower by a standard error.

    `scores` has shape (alternatives, rows, classes), and is NaN in rows that were not held out.
    """
    rows = np.flatnonzero(~np.isnan(scores[0, :, 0]))
    if len(scores) == 1 or len(rows) < FEWEST_ROWS:
        return 0
    logs = np.array([rescaled(fit_calibration("sigmoid", own, y), own)[rows, y[rows]] for own in scores])
    gains = logs - logs[0]
    is_clear = gains.mean(axis=1) > gains.std(axis=1) / np.sqrt(len(rows))
    return int(np.argmax(np.where(is_clear, gains.mean(axis=1), 0)))
