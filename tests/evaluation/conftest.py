import numpy as np
import pandas
import pytest

import cuefuse
from cuefuse.testing import write_shows


@pytest.fixture(scope="session")
def shows(tmp_path_factory):
    return write_shows(tmp_path_factory.mktemp("shows"), 4)


@pytest.fixture(scope="session")
def story_pipeline():
    return cuefuse.Pipeline(
        learners={"cue_terms": {"recordings": 1}},
        candidates={"starts": ["sentences"]},
        tolerance=1,
        folds=2,
        fusion={"early": {"tracks": ["cue_terms", "caption_gaps"], "windows": [1], "classifier": "logistic"}},
        titlers=[],
    )


@pytest.fixture(scope="session")
def story_model(story_pipeline, shows, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "stories.cuefuse"
    story_pipeline.fit(shows).save(path)
    return path


@pytest.fixture
def clips():
    """Two modalities that each tell the classes apart, less well than both."""
    random = np.random.default_rng(0)
    ad = random.random(300) < 0.4
    features = {
        "loudness": random.normal(2.0 * ad),
        "pitch": random.normal(size=300),
        "motion": random.normal(2.0 * ad),
    }
    return pandas.DataFrame({"label": np.where(ad, "ad", "show"), **features}).round(4)


@pytest.fixture
def table_pipeline():
    modalities = {"sound": ["loud*", "pitch"], "picture": "motion"}
    return cuefuse.Pipeline(table={"modalities": modalities}, fusion={"early": {"classifier": "logistic"}})


@pytest.fixture
def saved(tmp_path):
    """Writes a data frame or a pipeline, and returns its path."""

    def save(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        if isinstance(content, pandas.DataFrame):
            content.to_csv(tmp_path / name, index=False)
        else:
            content.save(tmp_path / name)
        return tmp_path / name

    return save
