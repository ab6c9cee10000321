import json
import random

import numpy as np
import pytest

import cuefuse
from cuefuse import Segment, Segments, Text
from cuefuse.testing import write_show


def test_a_model_is_scored_on_what_segment_finds(story_model, tmp_path, cli):
    show = write_show(tmp_path, "new", seed=50)
    found = cuefuse.segment(show, model=story_model)
    first, second, *_ = found.boundaries()
    labels = f"start,end,label\n0,{first + 3},story\n{first + 3},{second},story\n{second},{second + 20},story\n"
    (tmp_path / "new.chapters.csv").write_text(labels + f"{second + 20},{found[-1].end},unknown\n")

    def boundaries(*options):
        return json.loads(cli("evaluate", tmp_path, "-m", story_model, "--json", *options).out)["measures"][
            "boundaries"
        ]

    assert [boundaries()[count] for count in ("hits", "misses", "false_alarms")] == [1, 1, 1]
    assert boundaries("--tolerance", 3)["f1"] == cuefuse.evaluate(tmp_path, model=story_model, tolerance=3).f1 == 1


def test_a_pipeline_is_cross_validated(story_pipeline, shows, saved, cli):
    result = cli("evaluate", shows, "-p", saved("mine.yaml", story_pipeline), "--folds", 2)
    assert "recordings: 4" in result.out and "folds: 2" in result.out
    assert float(result.out.split("boundaries")[1].split()[2]) > 0.9
    assert "candidate recall 1.000" in result.out and "may be overfitted" in result.out


@pytest.mark.parametrize("options", [[], ["-m", "a", "-p", "b"], ["-m", "a", "--folds", 3], ["-m", "missing"]])
def test_an_unclear_request_gets_a_message(shows, cli, options):
    result = cli("evaluate", shows, *options)
    assert result.status == 1 and result.err.startswith("error: ")


def write_reruns(folder, *, shows, reruns):
    """Shows of random words, cut at random. Only a model that has seen a rerun's labels can know them."""
    for show in range(shows):
        rng = random.Random(show)
        starts = np.arange(80) * 4.0
        texts = [" ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(4)).capitalize() + "." for _ in starts]
        edges = [0, *sorted(rng.sample(starts[1:].tolist(), 16)), 319]
        for rerun in range(reruns):
            (folder / f"{show}-{rerun}.vtt").write_text(cuefuse.render(Text(starts, starts + 3, texts), "vtt"))
            labels = cuefuse.render(Segments(map(Segment, edges, edges[1:])), "csv")
            (folder / f"{show}-{rerun}.chapters.csv").write_text(labels)


def test_shuffled_labels_score_at_chance_unless_reruns_straddle_the_folds(story_pipeline, tmp_path):
    write_reruns(tmp_path, shows=4, reruns=3)
    leaky = cuefuse.evaluate(tmp_path, pipeline=story_pipeline, folds=4)
    assert leaky.curves.roc_area > 0.75

    rows = [f"{show}-{rerun},{show}" for show in range(4) for rerun in range(3)]
    (tmp_path / "index.csv").write_text("\n".join(["id,group", *rows]))
    fair = cuefuse.evaluate(tmp_path, pipeline=story_pipeline, leave_one_out=True)
    assert fair.scope["folds"] == 4
    assert fair.curves.roc_area == pytest.approx(0.5, abs=0.1) and fair.f1 < 0.3


def test_shuffled_rows_score_at_chance_though_predicates_are_fitted_to_the_labels(clips, saved):
    noise = np.random.default_rng(1).normal(size=(len(clips), 100))
    table = saved("noise.csv", clips[["label"]].assign(**{f"x{n}": column for n, column in enumerate(noise.T[:90])}))
    fusion = {"early": {"binarizer": "quantiles", "classifier": {"maxent": {"select": 30}}, "calibration": "none"}}
    pipeline = cuefuse.Pipeline(table={"positive": "ad"}, fusion=fusion)
    assert cuefuse.evaluate(table, model=pipeline.fit(table)).curves.roc_area > 0.8
    assert cuefuse.evaluate(table, pipeline=pipeline, folds=3).curves.roc_area == pytest.approx(0.5, abs=0.1)
