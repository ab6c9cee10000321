import io
from itertools import product

import numpy as np
import pandas
import pytest
from sklearn.metrics import f1_score

import cuefuse
from cuefuse import CuefuseError
from cuefuse.config.table_section import TableSource
from cuefuse.model.tables.sequence import smoothed, with_context
from cuefuse.model.tables.table import FeatureTable

LOGISTIC = {"early": {"classifier": "logistic"}}


def read(tmp_path, text, **source):
    (tmp_path / "table.csv").write_text(text)
    return FeatureTable.read(TableSource(**source), [tmp_path / "table.csv"])


def test_train_predict_and_evaluate_agree(clips, table_pipeline, saved, cli, tmp_path):
    model, test = tmp_path / "model.cuefuse", saved("other.csv", clips[200:])
    assert cli("train", saved("clips.csv", clips[:200]), "-p", saved("p.yaml", table_pipeline), "-o", model).status == 0
    unlabelled = saved("new.csv", clips[200:][["motion", "pitch", "loudness"]].assign(note="spare"))
    predicted = pandas.read_csv(io.StringIO(cli("predict", unlabelled, "-m", model).out))
    assert list(predicted) == ["id", "label", "p(ad)", "p(show)"]
    expected = f1_score(clips.label[200:], predicted.label, average="macro")
    assert cuefuse.evaluate(test, model=model).f1 == pytest.approx(expected) and expected > 0.85
    assert "is an input" in cli("predict", unlabelled, "-m", model, "-o", unlabelled).err


def test_files_are_joined_on_ids_and_a_modality_may_be_missing(clips, saved, caplog):
    clips["id"] = [f"={number}" for number in clips.index]
    sound = saved("data/sound.csv", clips[["id", "label", "loudness"]].rename(columns={"loudness": "x"}))
    saved("data/picture.csv", clips[["id", "motion"]].rename(columns={"motion": "x"})[:20:-1])
    branches = {name: {"tracks": [name], "classifier": "logistic"} for name in ("sound", "picture")}
    model = cuefuse.Pipeline(table={}, fusion={"late": {"branches": branches}}).fit(sound.parent)
    both, alone = (cuefuse.evaluate(data, model=model) for data in (sound.parent, sound))
    assert both.scope["rows"] == 300 and both.f1 > alone.f1 > 0.75
    assert "no columns of the modality 'picture'" in caplog.text
    assert cuefuse.predict(sound, model=model).to_csv().splitlines()[1].startswith("'=0,")
    with pytest.raises(CuefuseError, match="Name the files as they were in training"):
        cuefuse.predict(sound.rename(sound.with_name("renamed.csv")), model=model)


def test_classes_match_in_any_case_and_keep_their_spelling(clips, table_pipeline, saved):
    model = table_pipeline.fit(saved("clips.csv", clips.assign(label=clips.label.str.title())))
    shouted = saved("shouted.csv", clips.assign(label=clips.label.str.upper()))
    assert cuefuse.predict(shouted, model=model).classes == ["Ad", "Show"]
    assert cuefuse.evaluate(shouted, model=model).f1 > 0.85


def test_part_of_a_modality_may_not_be_missing(clips, table_pipeline, saved):
    model = table_pipeline.fit(saved("clips.csv", clips))
    with pytest.raises(CuefuseError, match="lacks the column 'pitch'"):
        cuefuse.predict(saved("new.csv", clips.drop(columns="pitch")), model=model)


@pytest.mark.parametrize(
    ("rows", "message"), [(slice(10), "has 10 rows"), (slice(None, None, -1), "line . *: the label")]
)
def test_files_that_hold_different_rows_are_refused(clips, saved, rows, message):
    paths = [saved("a.csv", clips[["label", "pitch"]]), saved("b.csv", clips[["label", "motion"]][rows])]
    with pytest.raises(CuefuseError, match=message):
        cuefuse.Pipeline(table={}, fusion=LOGISTIC).fit(paths)


@pytest.mark.parametrize(
    "text",
    [
        "label,a,b\n1,0.5,1\n0,,0\n,2,0\n",
        "Shots\n\n Label ;A;B\n+1;0,5;TRUE\n\n0,0;NA;FALSE\nunknown;2;FALSE\n",
        "label,a,b,remarks\n1,0.5,1,checked\n0,,0,\n,2,0,\n",
        ",label,a,b\n0,1.0,0.5,1\n1,0.0,,0\n2,,2,0\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    table = read(tmp_path, text)
    assert table.labels.tolist() == ["1", "0", ""]
    np.testing.assert_array_equal(table.X, [[0.5, 1], [np.nan, 0], [2, 0]])


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("label,a\n1,2\n0,high\n", {}, "line 3.*table.ignore"),
        ("label,a,Label\n1,2,1\n", {}, "two columns"),
        ("label,a,shows\n1,2,3\n", {"group": "show"}, "Did you mean 'shows'"),
        ("label,a,group\n1,2,x\n0,3,\n", {}, "line 3: the row has no group"),
        ("label,a,time\n1,2,0\n0,3,\n", {}, "line 3: the row has no time"),
        ("label,a\n1,2\n", {"modalities": {"sound": "mfcc*"}}, "no column matches"),
        ("label,a\n", {}, "no rows"),
        ("class,a\n1,2\n", {}, "no column 'label'"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, text, source, message):
    with pytest.raises(CuefuseError, match=message):
        read(tmp_path, text, **source)


def test_context_follows_time_and_stays_inside_each_group(tmp_path):
    rows = ["b,2024-01-02,30", "a,2024-01-09,3", "a,2024-01-01,1", "b,2024-01-01,10", "a,2024-01-05,2"]
    table = read(tmp_path, "\n".join(["group,time,x,label", *rows]), windows=[2])
    assert table.X.tolist() == [[1, 1, 2.5], [2, 1, 3], [3, 1.5, 3], [10, 10, 30], [30, 10, 30]]
    assert table.rows.tolist() == [2, 4, 1, 3, 0]


def test_a_blank_modality_is_missing_and_is_left_out_of_its_neighbours_context(tmp_path):
    table = read(tmp_path, "label,a,b,c\n1,0,0,0\n1,0,4,0\n", modalities={"sound": ["a", "b"], "picture": "c"}, blank=0)
    np.testing.assert_array_equal(table.X[:, :2], [[np.nan, np.nan], [0, 4]])
    context = with_context(np.array([[2.0], [np.nan], [6.0]]), np.array([True, False, False]), [2])
    np.testing.assert_array_equal(context, [[2, 2, 6], [np.nan] * 3, [6, 2, 6]])


def test_smoothing_gives_the_exact_marginals_of_the_chain():
    probabilities = np.random.default_rng(0).dirichlet([1, 1], 5)
    transitions = np.array([[8.0, 2], [1, 4]])
    prior, step = transitions.sum(axis=1) / 15, transitions / transitions.sum(axis=1, keepdims=True)
    exact = np.zeros((5, 2))
    for path in map(list, product((0, 1), repeat=5)):
        evidence = (probabilities / prior)[range(5), path].prod() ** 0.5
        exact[range(5), path] += prior[path[0]] * step[path[:-1], path[1:]].prod() * evidence
    opens = np.arange(10) % 5 == 0
    found = smoothed(np.tile(probabilities, (2, 1)), opens, transitions, rows_per_observation=2)
    assert found == pytest.approx(np.tile(exact / exact.sum(axis=1, keepdims=True), (2, 1)))


def test_neighbouring_rows_help_where_classes_persist(saved):
    label = np.arange(600) // 25 % 2
    table = saved("runs.csv", pandas.DataFrame({"label": label, "x": np.random.default_rng(0).normal(label)}))
    alone, windows, chain = (
        cuefuse.evaluate(table, pipeline=cuefuse.Pipeline(table=source, fusion=LOGISTIC), holdout=0.3).f1
        for source in ({}, {"windows": [4]}, {"smoothing": 1})
    )
    assert min(windows, chain) > alone + 0.1


def test_long_runs_are_learned_apart_from_short_ones(saved):
    # The long runs lie on the other side of the background from the short ones, so one line cannot find both.
    levels = np.tile(np.repeat([0, 4, 0, -4], [20, 5, 20, 40]), 4)
    rows = pandas.DataFrame({"label": levels != 0, "x": np.random.default_rng(0).normal(levels)})
    table = saved("runs.csv", rows)
    together, apart = (
        cuefuse.evaluate(table, pipeline=cuefuse.Pipeline(table=source, fusion=LOGISTIC), holdout=0.25).recall
        for source in ({"smoothing": 1}, {"smoothing": 1, "long_run": 30})
    )
    assert together < 0.92 < 0.97 < apart


def test_a_damaged_or_mistaken_model_is_refused(clips, table_pipeline, story_model, saved):
    table = saved("clips.csv", clips)
    model = table_pipeline.fit(table)
    model.state["table"]["classes"] = ["only"]
    for wrong, message in ((model, "damaged"), (story_model, "reads recordings")):
        with pytest.raises(CuefuseError, match=message):
            cuefuse.predict(table, model=wrong)


@pytest.mark.parametrize("shares", [{"ad": 0.1, "show": 0.9}, {"ad": 0.1, "music": 0.1, "show": 0.8}])
def test_noise_has_no_skill_however_uneven_the_classes(saved, shares):
    random = np.random.default_rng(0)
    noise = pandas.DataFrame({"label": random.choice(list(shares), 2000, p=list(shares.values()))})
    table = saved("noise.csv", noise.assign(x=random.normal(size=2000)))
    report = cuefuse.evaluate(table, pipeline=cuefuse.Pipeline(table={}, fusion=LOGISTIC), folds=2)
    assert report.all_figures()["roc_area"] == pytest.approx(0.5, abs=0.07)
