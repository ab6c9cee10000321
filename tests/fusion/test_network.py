import numpy as np
import pytest

from cuefuse import EarlyFusion, LateFusion, create
from cuefuse.fusion.early import Early
from cuefuse.fusion.settings import EarlySettings
from cuefuse_plugins.classifiers.network.layers import forward, gradients, initial_weights

SMALL = {"network": {"members": 1, "width": 8, "dilations": [1, 2], "rate": 0.03, "dropout": 0.1}}


def late_signs(seed, columns=2, delay=2):
    """Every column shows each boundary, but some rows late, so only a model with context can use it."""
    rng = np.random.default_rng(seed)
    y = (rng.random(600) < 0.1).astype(int)
    return np.roll(y, delay)[:, None] + rng.normal(0, 0.05, (600, columns)), y


def test_gradients_match_finite_differences():
    rng, dilations = np.random.default_rng(0), (1, 3)
    shapes = initial_weights(rng, inputs=3, width=4, layers=2, rates=np.array([0.1, 0.5]))
    weights = {name: rng.normal(0, 0.5, values.shape) for name, values in shapes.items()}
    rows, errors = rng.normal(size=(20, 3)), rng.normal(size=(20, 2))
    found = gradients(weights, rows, dilations, forward(weights, rows, dilations, streams=2), errors, streams=2)
    for name, values in weights.items():
        nudge = rng.normal(0, 1e-7, values.shape)
        up, down = (forward(weights | {name: values + s * nudge}, rows, dilations, streams=2).log_odds for s in (1, -1))
        assert ((up - down) * errors).sum() / 2 == pytest.approx((found[name] * nudge).sum(), rel=1e-4)


@pytest.mark.parametrize(
    "estimator",
    [
        create("network", **SMALL["network"]),
        EarlyFusion(classifier=SMALL, calibration="sigmoid"),
        LateFusion({"words": (SMALL, [0]), "sound": ("logistic", [1])}),
    ],
    ids=["alone", "early", "late"],
)
def test_it_uses_context_on_plain_arrays(estimator):
    assert estimator.fit(*late_signs(0)).score(*late_signs(1)) > 0.99


def test_fusion_teaches_it_to_do_without_a_modality():
    (X, y), (new, truth) = late_signs(0), late_signs(1)
    fusion = EarlyFusion({"words": [0], "sound": [1]}, classifier=SMALL, dropout=1).fit(X, y)
    for hidden in ([True, False], [False, True]):
        assert fusion.score(np.where(hidden, np.nan, new), truth) > 0.99


def test_a_wide_modality_is_reduced_to_its_components():
    fusion = EarlyFusion({"loud": [0], "meaning": slice(1, None)}, classifier="logistic", components=2)
    fusion.fit(*late_signs(0, columns=80, delay=0))
    assert fusion.score(*late_signs(1, columns=80, delay=0)) == 1
    assert sum(line.endswith("a principal component of meaning") for line in fusion.describe()) == 2


def test_rows_with_no_class_are_still_context():
    (X, y), (new, truth) = late_signs(0), late_signs(1)
    fusion = Early(EarlySettings(classifier=SMALL), [0, 1], ["words"] * 2)
    state = fusion.fit(X, np.where((X[:, 0] > 0.5) & (y == 0), -1, y))  # the very rows that hold the signs
    assert ((fusion.log_odds(state, new) > 0) == truth)[new[:, 0] < 0.5].mean() > 0.99


def test_adapting_moves_part_of_the_way_and_keeps_the_scaling():
    fusion, (new, truth) = Early(EarlySettings(classifier=SMALL), [0, 1], ["words"] * 2), late_signs(2, delay=1)
    start = fusion.fit(*late_signs(0))
    adapted = fusion.adapted(start, *late_signs(1, delay=1))
    assert adapted["steps"]["filling"] is start["steps"]["filling"]
    assert fusion.log_odds(adapted, new)[truth == 1].mean() > fusion.log_odds(start, new)[truth == 1].mean() + 0.1
    assert ((fusion.log_odds(adapted, late_signs(3)[0]) > 0) == late_signs(3)[1]).mean() > 0.95
