"""What users stored with a release opens whole in every later one. Never rewrite the files in tests/stored."""

import json
from pathlib import Path

import numpy as np
import pytest

import cuefuse
from cuefuse.testing import write_shows

STORED = Path(__file__).with_name("stored") / "format-1"


def test_a_model_of_format_1_gives_the_scores_that_it_gave():
    expected = json.loads((STORED / "expected.json").read_text())
    analysis = cuefuse.Model.load(STORED / "model.cuefuse").analyse(STORED / "show.vtt")
    np.testing.assert_allclose(analysis.scores.log_odds[:, 0], expected["log_odds"], atol=1e-4)
    assert [segment.start for segment in analysis.segments] == expected["starts"]


def test_its_pipeline_still_trains_and_its_labels_still_read(tmp_path):
    model = cuefuse.Pipeline.load(STORED / "pipeline.yaml").fit(write_shows(tmp_path))
    truth = cuefuse.read_labels(STORED / "show.chapters.csv")
    assert model.segment(STORED / "show.vtt").boundaries() == pytest.approx(truth.boundaries(), abs=0.5)
