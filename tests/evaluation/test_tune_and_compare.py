import re

import numpy as np
import pandas
import pytest

import cuefuse
from cuefuse import CuefuseError
from cuefuse_plugins.decoders.peaks import Peaks


@pytest.fixture
def rings():
    """A disc in a ring, which only a fitting gamma can learn."""
    points = np.random.default_rng(0).normal(size=(4200, 2))
    return pandas.DataFrame({"label": (np.hypot(*points.T) < 1).astype(int), "x": points[:, 0], "y": points[:, 1]})


@pytest.fixture
def svm():
    return cuefuse.Pipeline(table={}, fusion={"early": {"classifier": "svm", "calibration": "none"}})


def test_tune_writes_the_best_pipeline(rings, svm, saved, cli, tmp_path):
    data, best = saved("rings.csv", rings[:300]), tmp_path / "best.yaml"
    result = cli("tune", data, "-p", saved("svm.yaml", svm), "-g", "gamma=1e-5,1", "--folds", 2, "-o", best)
    assert result.out.startswith("Best: gamma=1\n")
    assert cuefuse.Pipeline.load(best) == svm.changed({"fusion.early.classifier.svm.gamma": 1})


def test_halving_gives_all_the_data_to_the_best_trials_only(rings, svm, saved):
    grid = {"gamma": [1e-5, 0.5], "C": [0.001, 10]}
    tuning = cuefuse.tune(saved("rings.csv", rings), pipeline=svm, grid=grid, holdout=0.3)
    assert tuning.settings == {"gamma": 0.5, "C": 10}
    assert tuning.to_frame()["training share"].tolist() == [1, 1, 0.25, 0.25]


def test_the_test_share_has_no_say_in_the_search(rings, svm, saved):
    rings = rings[:400].assign(time=range(400))
    flipped = rings.assign(label=np.where(rings.time < 300, rings.label, 1 - rings.label))
    honest, misled = (
        cuefuse.tune(saved("rings.csv", rows), pipeline=svm, grid={"gamma": [1e-5, 1]}, folds=2, test=0.25)
        for rows in (rings, flipped)
    )
    assert honest.rows() == misled.rows()
    assert misled.test.f1 < 0.1 < 0.9 < honest.test.f1


@pytest.mark.parametrize(("grid", "message"), [({}, "svm.C"), ({"C": [1, -1]}, "greater than 0"), ({"D": [1]}, "D")])
def test_a_wrong_grid_is_refused_before_any_data_is_read(svm, grid, message):
    with pytest.raises(CuefuseError, match=message):
        cuefuse.tune("nowhere.csv", pipeline=svm, grid=grid)


def test_tune_never_writes_over_its_inputs(svm, saved, cli):
    pipeline = saved("svm.yaml", svm)
    assert "is an input" in cli("tune", "a.csv", "-p", pipeline, "-g", "C=1", "-o", pipeline).err


def test_compare_adds_each_modality_and_late_fusion_and_draws_curves(clips, table_pipeline, saved):
    name = "<b>$mine$</b>"
    comparison = cuefuse.compare(saved("clips.csv", clips), pipelines={name: table_pipeline}, folds=2)
    f1 = {key.removeprefix(name).strip(", "): report.f1 for key, report in comparison.reports.items()}
    assert min(f1[""], f1["late"]) > max(f1["sound alone"], f1["picture alone"])
    assert list(comparison.learning[name])[1:] == pytest.approx([38, 75, 150], abs=1)
    page = comparison.to_html()
    assert page.partition("<main>")[2].count("<svg") == 3 and "&lt;b&gt;$mine$" in page and "<b>" not in page
    assert not re.search(r'(src|href)="(?!#)', page)


def test_compare_tunes_baselines_alike_and_names_a_missing_modality(story_pipeline, shows, saved, cli, monkeypatch):
    tuned_at, fit = set(), Peaks.fit
    monkeypatch.setattr(Peaks, "fit", lambda self, *a, **k: tuned_at.add(self.tolerance) or fit(self, *a, **k))
    pipeline = story_pipeline.changed({"fusion.early.tracks": ["cue_terms", "shots"]})
    result = cli("compare", shows, "-p", saved("mine.yaml", pipeline), "--holdout", 0.25, "--tolerance", 15)
    assert "mine.yaml, words alone" in result.out and "mine.yaml, picture alone was left out" in result.out
    assert "equal" in result.out and "pauses" in result.out
    assert tuned_at == {15}
