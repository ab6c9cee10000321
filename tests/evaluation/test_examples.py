import runpy
from pathlib import Path

import pytest

import cuefuse

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["boundaries", "spans"])
def test_the_recording_examples_find_what_they_label(name):
    assert runpy.run_path(EXAMPLES / f"{name}.py")["report"].f1 > 0.9


def test_the_table_example_gains_from_fusion():
    assert "alone" not in runpy.run_path(EXAMPLES / "table.py")["comparison"].rows()[0]["pipeline"]


def test_the_commercials_pipeline_is_sound():
    assert cuefuse.Pipeline.load(EXAMPLES / "tv_commercials.yaml").spec.table.positive == "1"
