"""The contracts of plugins that work on a table's rows."""

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.plugin.tabular import Binarizer, Classifier, Combiner, Distance, Reshaper
from cuefuse.testing.expecting import expect, stored

ROWS = 120
COLUMNS = ("first", "second", "third", "fourth")


def _table(classes: int) -> tuple[Floats, Array]:
    """Rows that any classifier can tell apart. They are read-only, since a plugin must not change its input."""
    y = np.arange(ROWS) % classes
    X = np.random.default_rng(0).uniform(0, 0.4, (ROWS, len(COLUMNS))) + np.eye(len(COLUMNS))[y]
    X.flags.writeable = False
    return X, y


def check_classifier(classifier: Classifier) -> None:
    for classes in (2, 3):
        X, y = _table(classes)
        state = classifier.fit(X, y)
        decisions = classifier.decide(stored(state), X)
        shape = (ROWS,) if classes == 2 else (ROWS, classes)
        expect(np.shape(decisions) == shape, f"for {classes} classes, decide must give the shape {shape}")
        expect(np.isfinite(decisions).all(), "decisions must be finite")
        expect(np.allclose(decisions, classifier.decide(state, X)), "a stored state must give the same decisions")
        expect(np.allclose(decisions, classifier.decide(classifier.fit(X, y), X)), "seed whatever is random")
        is_alone = np.allclose(decisions[:1], classifier.decide(state, X[:1]), atol=1e-4)
        expect(is_alone or classifier.reads_sequences, "each row is judged alone, unless it sets reads_sequences")
        guesses = decisions > 0 if classes == 2 else decisions.argmax(axis=1)
        expect((guesses == y).mean() > 0.8, "it must learn an easy table, with higher decisions for the true class")
    if classifier.takes_missing:
        gappy = np.where(np.eye(ROWS, len(COLUMNS), dtype=bool), np.nan, X)
        decisions = classifier.decide(classifier.fit(gappy, y), gappy)
        expect(np.isfinite(decisions).all(), "with takes_missing, decisions must be finite where values are missing")


def _reshaped(reshaper: Reshaper, X: Floats, y: Array) -> Floats:
    state = reshaper.fit(X, y)
    result = reshaper.transform(stored(state), X)
    expect(result.ndim == 2 and len(result) == len(X), "transform must give a row for each row")
    expect(np.allclose(result, reshaper.transform(state, X), equal_nan=True), "a stored state must give the same")
    again = reshaper.transform(reshaper.fit(X, y), X)
    expect(result.shape == again.shape and np.allclose(result, again, equal_nan=True), "seed whatever is random")
    expect(len(reshaper.describe(state, COLUMNS)) == result.shape[1], "describe must give a sentence for each column")
    return result


def check_transform(transform: Reshaper) -> None:
    values = _reshaped(transform, *_table(2))
    expect(np.isfinite(values).all(), "its values must be finite")
    expect(np.ptp(values, axis=0).any(), "its values must depend on the row")


def check_binarizer(binarizer: Binarizer) -> None:
    X, y = _table(2)
    predicates = _reshaped(binarizer, np.vstack([np.full(len(COLUMNS), np.nan), X[1:]]), y)
    expect(np.isnan(predicates[0]).all(), "what is unknown must stay unknown")
    expect(np.isfinite(predicates[1:]).any(), "what is known must give known predicates")
    expect(np.isin(predicates[~np.isnan(predicates)], (0, 1)).all(), "predicates must be 0, 1 or NaN")


def check_combiner(combiner: Combiner) -> None:
    y = np.arange(ROWS) % 2
    right = np.random.default_rng(0).uniform(0.6, 0.95, (ROWS, 3, 1))
    scores = np.log(np.where(y[:, None, None] == np.arange(2), right, 1 - right))
    state = stored(combiner.fit(scores, y))
    gappy = scores.copy()
    gappy[ROWS // 2 :, 0] = np.nan
    for given in (scores, gappy):
        combined = combiner.combine(state, given)
        expect(np.shape(combined) == (ROWS, 2), "combine must give the shape (rows, classes)")
        expect(not np.isnan(combined).any(), "combine must give no NaN")
        expect((combined.argmax(axis=1) == y).all(), "it must follow branches that agree, even when one is missing")


def check_distance(distance: Distance) -> None:
    X, y = _table(3)
    distances = distance.between(X[:5], X)
    expect(np.shape(distances) == (5, ROWS), "between must give the shape (queries, items)")
    expect((distances > -1e-4).all(), "distances must not be negative or NaN")
    expect(
        np.allclose(distances.diagonal(), distances.min(axis=1), atol=1e-4), "nothing is nearer a vector than itself"
    )
    alike = y[:5, None] == y
    expect(distances[alike].mean() < distances[~alike].mean(), "unlike vectors must be further apart than like ones")
