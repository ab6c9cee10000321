from pathlib import Path

import pytest

import cuefuse
from cuefuse.testing import write_shows
from tests.engine import toys

TOY_YAML = """\
extractors:
  hush: {shortest: 1e-1}
learners:
  openers:
candidates: {starts: [words]}
tolerance: 1
fusion:
  late:
    combiner: mean
    branches:
      timing: {tracks: [hush], binarizer: quantiles, classifier: logistic}
      terms:
        classifier: {svm: {C: 3}}
        columns:
          - {track: openers, measure: starts, window: {around: 0.5}}
decoder: likely
titlers: []
"""


@pytest.fixture(scope="session")
def toy_file():
    return Path(toys.__file__)


@pytest.fixture(scope="session")
def registry():
    return cuefuse.Registry(plugins=[toys.Hush, toys.Openers, toys.Likely])


@pytest.fixture(scope="session")
def shows(tmp_path_factory):
    return write_shows(tmp_path_factory.mktemp("shows"))


@pytest.fixture(scope="session")
def toy_yaml(tmp_path_factory):
    path = tmp_path_factory.mktemp("pipeline") / "toy.yaml"
    path.write_text(TOY_YAML)
    return path


@pytest.fixture(scope="session")
def toy_model(toy_yaml, registry, shows):
    return cuefuse.Pipeline.load(toy_yaml, registry=registry).fit(shows)
