import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize_scalar

import cuefuse

PUBLISHED = [0.4771, 0.7471, 0.2434, 0.7947, -0.3566, 0.3734, 1.0782, -0.4127, 0.7251, 0.0939]
COUNTS = {(0, 0): (1, 9), (0, 1): (4, 6), (1, 0): (6, 4), (1, 1): (9, 1)}
BITS = np.repeat(list(COUNTS), 10, axis=0)
LABELS = np.concatenate([[1] * yes + [0] * no for yes, no in COUNTS.values()])


def fitted(X, y, **settings):
    return cuefuse.create("maxent", **settings).fit(X, y).state_["models"][0]


def predicates(rows, columns):
    random = np.random.default_rng(0)
    X = random.random((rows, columns)) < 0.4
    return X, (X[:, [3, 1, 7]] @ [3, -2, 1.2] + random.logistic(size=rows) > 1).astype(int)


@pytest.mark.parametrize(
    ("weights", "bits", "chance"),
    [
        (PUBLISHED[:2], [1, 0], 0.4329),
        (PUBLISHED, [0] * 10, 0.0227),
        (PUBLISHED, [1, 1, 0, 1, 0, 0, 0, 0, 1, 0], 0.8487),
        (PUBLISHED, [1, 0] + [np.nan] * 8, 0.4329),
    ],
)
def test_published_weights_predict_without_training(weights, bits, chance):
    assert cuefuse.create("maxent", weights=weights).predict_proba([bits])[0, 1] == pytest.approx(chance, abs=5e-5)


def test_first_step_of_iterative_scaling():
    assert fitted(BITS, LABELS, solver="scaling", iterations=1)["weights"] == pytest.approx(
        [0.202733, 0.131182], abs=1e-6
    )


@pytest.mark.parametrize("settings", [{}, {"solver": "scaling"}, {"select": 2}, {"select": 2, "solver": "scaling"}])
def test_every_solver_reaches_the_limit(settings):
    assert fitted(BITS, LABELS, **settings)["weights"] == pytest.approx([1.301345, 0.895880], abs=1e-6)


def test_solvers_agree_with_unknowns_a_bias_and_a_penalty():
    X, y = predicates(200, 8)
    X = np.where(np.random.default_rng(1).random(X.shape) < 0.2, np.nan, X)
    fast, scaling = (fitted(X, y, solver=solver, bias=True, penalty=3)["weights"] for solver in ("fast", "scaling"))
    assert fast == pytest.approx(scaling, abs=1e-5)


def test_selection_adds_the_best_single_weight_and_refits():
    X, y = predicates(600, 12)
    table = fitted(X, y, select=4, penalty=0)
    signs, log_odds = 2.0 * X - 1, np.zeros(len(y))

    def loss(values):
        return np.logaddexp(0, values * (1 - 2 * y)).mean()

    for count, (column, gain) in enumerate(zip(table["chosen"], table["gains"], strict=True), 1):
        gains = [loss(log_odds) - minimize_scalar(lambda w, s=s, z=log_odds: loss(z + w * s)).fun for s in signs.T]
        assert (column, gain) == (np.argmax(gains), pytest.approx(max(gains), abs=1e-4))
        chosen = table["chosen"][:count]
        log_odds = signs[:, chosen] @ fitted(X[:, chosen], y, penalty=0)["weights"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, lambda X: np.where(np.eye(*X.shape), np.nan, X)])
def test_selection_from_more_predicates_than_a_shortlist(form):
    X, y = predicates(1500, 500)
    assert list(fitted(form(X), y, select=3, bias=True)["chosen"]) == [-1, 3, 1, 7]


def test_the_table_gives_predicate_gain_and_weight():
    lines = cuefuse.create("maxent", select=2).fit(BITS, LABELS).describe(["an anchor appears", "there is a pause"])
    assert lines[0] == "gain 0.1308  weight +1.3013  an anchor appears"
    assert lines[1].endswith("weight +0.8959  there is a pause")


def test_a_predicate_that_is_never_wrong_gets_a_modest_weight():
    assert 1 < fitted(LABELS[:, None], LABELS)["weights"][0] < 4


def test_the_number_of_weights_is_checked():
    with pytest.raises(cuefuse.CuefuseError, match="10 weights for 2 predicates"):
        cuefuse.create("maxent", weights=PUBLISHED).predict(BITS)
