import numpy as np
import pytest


@pytest.fixture
def table():
    """Builds rows whose every column leans toward the class, with a rare class 1 where there are two."""

    def build(rows=300, columns=4, classes=2, seed=0):
        random = np.random.default_rng(seed)
        y = (random.random(rows) < 0.25).astype(int) if classes == 2 else np.arange(rows) % classes
        lean = np.cos(np.outer(np.arange(classes), np.arange(columns) % 2 * 2 + 2))
        return random.normal(size=(rows, columns)) + lean[y], y

    return build
