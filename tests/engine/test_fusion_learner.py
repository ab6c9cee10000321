import numpy as np
import pytest

import cuefuse
from cuefuse import Example, Pipeline, PipelineError, Segment, Segments, Spans, Tracks

LABELS = Segments([Segment(0, 100), Segment(100, 160, "commercial"), Segment(160, 300)])
COLUMNS = [
    {"track": "music", "measure": "share", "weight": 2, "resting": 0.25},
    {"track": "anchor", "measure": "share", "weight": -3},
]


def pipeline(columns=COLUMNS, classifier=None, **settings):
    fusion = {"early": {"columns": columns, "classifier": classifier or {"evidence": {"prior": -1}}, "dropout": 0}}
    return Pipeline(learners={"fusion": {"labels": ["commercial"], "fusion": fusion, **settings}})


def odds(model, **tracks):
    return model.tracks(Tracks(tracks, duration=300), ["fused"]).get("fused")


def test_weights_on_columns_count_untrained_and_an_unknown_column_adds_nothing():
    model, music = pipeline().model, Spans([100], [160])
    assert odds(model, music=music).column("commercial")[[0, 120]] == pytest.approx([-1.5, 0.5])
    assert odds(model, music=music, anchor=music).column("commercial")[120] == pytest.approx(-2.5)
    assert odds(model) is None


def test_training_moves_the_weights_that_it_has_evidence_for_and_the_model_is_saved(tmp_path):
    beds = Spans([0, 160], [100, 300])
    examples = [Example(str(n), str(n), Tracks({"music": beds}, duration=300), LABELS) for n in range(3)]
    pipeline().fit(examples).save(tmp_path / "m.cuefuse")
    model = cuefuse.Model.load(tmp_path / "m.cuefuse")
    found = odds(model, music=beds).column("commercial")
    assert np.flatnonzero(found > 0).tolist() == list(range(100, 160))
    assert odds(model, music=beds, anchor=Spans([0], [300])).column("commercial") == pytest.approx(found - 3, abs=1e-4)


def test_labels_that_name_no_commercial_teach_nothing():
    example = Example("a", "a", Tracks({"music": Spans([0], [9])}, duration=300), Segments([Segment(0, 300)]))
    assert pipeline().fit([example]).state["learners"]["fusion"] == {}


def test_a_weight_that_the_classifier_would_ignore_is_refused():
    with pytest.raises(PipelineError, match="'svm' takes no `weight`"):
        pipeline(classifier="svm")
