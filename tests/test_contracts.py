import numpy as np
import pytest

import cuefuse
from cuefuse.plugin.entry import BUILT_IN
from cuefuse.testing import check_plugin
from scripts.write_catalogue import CATALOGUE, catalogue

SETTINGS = {
    "fusion": {"fusion": {"early": {"tracks": ["loudness"], "classifier": "logistic"}}},
    "whisper": {"model": "tiny"},
    "features": {"file": "energy"},
}
BUILT_INS = [entry for entry in cuefuse.Registry().entries if entry.package == BUILT_IN]


@pytest.mark.parametrize("entry", BUILT_INS, ids=lambda entry: f"{entry.kind}-{entry.name}")
def test_every_built_in_keeps_its_contract(entry):
    check_plugin(entry.load()(**SETTINGS.get(entry.name, {})))


def test_the_catalogue_is_that_of_the_code():
    assert CATALOGUE.read_text() == catalogue()


def test_the_check_catches_an_extractor_that_cannot_be_cached():
    class Random(cuefuse.Extractor):
        """Never the same twice."""

        name = "random"

        def provides(self):
            return [cuefuse.Gives("random", cuefuse.Points, "sound")]

        def wants(self):
            return []

        def extract(self, inputs):
            return {"random": cuefuse.Points([np.random.default_rng().uniform()])}

    with pytest.raises(AssertionError, match="same tracks"):
        check_plugin(Random())


def test_the_check_catches_a_state_that_needs_pickling():
    class Pickled(cuefuse.Classifier):
        """Keeps an object."""

        name = "pickled"

        def fit(self, X, y):
            return {"model": object()}

        def decide(self, state, X):
            return X[:, 0]

    with pytest.raises(AssertionError, match="cannot be stored"):
        check_plugin(Pickled())
