"""What users stored with a release opens whole in every later one. Never rewrite the files in tests/stored."""

import json
from pathlib import Path

import numpy as np
import pytest

import cuefuse
from cuefuse.base import bundle
from cuefuse.testing import write_shows
from tests.event_sounds import write_events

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


@pytest.mark.parametrize("name", ["adapted.cuefuse", "extends-hsu2003.yaml"])
def test_what_was_made_from_a_preset_answers_as_it_did_and_saves_again(name, tmp_path):
    expected = json.loads((STORED / "answers.json").read_text())[name]
    stored = STORED / name
    model = cuefuse.Pipeline.load(stored).model if stored.suffix == ".yaml" else cuefuse.Model.load(stored)
    model.save(tmp_path / "again.cuefuse")
    analysis = cuefuse.Model.load(tmp_path / "again.cuefuse").analyse(STORED / "show.vtt")
    for track, values in expected["tracks"].items():
        # These run from -25 to 10, and move by up to 0.45 where a processor has VNNI for the int8 embeddings.
        np.testing.assert_allclose(analysis.tracks[track].values[:, 0], values, atol=0.6)
    np.testing.assert_allclose(analysis.scores.log_odds[:, 0], expected["log_odds"], atol=0.05)
    assert [[segment.start, segment.label] for segment in analysis.segments] == expected["segments"]


def test_an_old_model_can_be_adapted_further(tmp_path):
    old = cuefuse.Model.load(STORED / "model.cuefuse")
    before, after = (
        model.tracks(STORED / "show.vtt")["openings"].values
        for model in (old, cuefuse.adapt(old, write_shows(tmp_path, 2)))
    )
    assert not np.allclose(before, after)
    assert np.corrcoef(before[:, 0], after[:, 0])[0, 1] > 0.95


@pytest.mark.parametrize("preset", ["news", "chapters"])
def test_what_new_pipeline_wrote_still_runs_with_the_preset_s_model(preset):
    old, today = (cuefuse.Pipeline.load(source).model for source in (STORED / f"new-pipeline-{preset}.yaml", preset))
    np.testing.assert_array_equal(*(model.analyse(STORED / "show.vtt").scores.log_odds for model in (old, today)))


def test_changes_to_a_preset_s_learners_mean_what_they_meant():
    written, stored = (
        cuefuse.Pipeline.load(STORED / "extends-news.yaml"),
        cuefuse.Model.load(STORED / "adapted.cuefuse"),
    )
    assert (written.spec.learners, written.spec.fusion) == (stored.pipeline.spec.learners, stored.pipeline.spec.fusion)
    assert written.spec.learners["openings"].fusion.early.classifier.width == 6


def test_rewritten_columns_keep_the_weights_that_were_listed_for_them(tmp_path):
    marks = {"columns": [{"track": "caption_marks", "value_above": 1.5}]}
    settings = {"extends": "news", "fusion": {"late": {"branches": {"marks": marks}}}}
    (tmp_path / "old.yaml").write_text(json.dumps(settings))
    assert cuefuse.Pipeline.load(tmp_path / "old.yaml").spec.fusion.late.branches["marks"].classifier.weights == (3,)


def test_a_stored_model_keeps_the_whisper_that_large_meant(tmp_path):
    stored = bundle.unpack((STORED / "model.cuefuse").read_bytes(), limit=2**28, json_limit=2**28)
    stored["pipeline"].setdefault("extractors", {})["whisper"] = {"model": "large"}
    (tmp_path / "large.cuefuse").write_bytes(bundle.pack(stored))
    settings = cuefuse.Model.load(tmp_path / "large.cuefuse").pipeline.to_data()
    assert settings["extractors"]["whisper"]["model"] == "openai/whisper-large"


@pytest.mark.parametrize("name", ["events.cuefuse", "new-pipeline-events.yaml"])
def test_a_detector_and_its_pipeline_answer_as_they_did(name, tmp_path):
    expected, stored = json.loads((STORED / "events.json").read_text()), STORED / name
    folder, alone = write_events(tmp_path), cuefuse.Workers(jobs=1)
    is_model = stored.suffix == ".cuefuse"
    model = cuefuse.Model.load(stored) if is_model else cuefuse.Pipeline.load(stored).fit(folder, workers=alone)
    analysis = model.analyse(folder / "take1.wav")
    np.testing.assert_allclose(analysis.scores.log_odds, expected["log_odds"], atol=0.01)
    assert [[s.start, s.end, s.label] for s in analysis.segments] == expected["segments"]
