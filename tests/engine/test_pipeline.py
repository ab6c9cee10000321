from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier

import cuefuse
from cuefuse import CuefuseError, Model, Pipeline, PipelineError
from cuefuse.model.learning import fit_learner
from cuefuse.testing import write_show
from tests.engine import toys


def truth_of(path):
    return cuefuse.read_labels(path.with_suffix(".chapters.csv"))


def test_a_trained_pipeline_finds_the_stories_of_a_new_show(toy_model, tmp_path):
    show = write_show(tmp_path, "new", seed=99)
    assert toy_model.segment(show).boundaries() == pytest.approx(truth_of(show).boundaries())


@given(seed=st.integers(0, 1000), shift=st.integers(1, 4000))
def test_shifting_a_recording_shifts_its_boundaries(toy_model, tmp_path_factory, seed, shift):
    folder = tmp_path_factory.mktemp("shift")
    plain = toy_model.segment(write_show(folder, "a", seed=seed)).boundaries()
    late = toy_model.segment(write_show(folder, "b", seed=seed, shift=shift / 8)).boundaries()
    assert late[late > shift / 8 + 1] == pytest.approx(plain[plain > 1] + shift / 8)


def python_twin():
    terms = {
        "classifier": cuefuse.create("svm", C=3),
        "columns": [{"track": "openers", "measure": "starts", "window": {"around": 0.5}}],
    }
    timing = {"tracks": ["hush"], "binarizer": cuefuse.create("quantiles"), "classifier": "logistic"}
    return Pipeline(
        extractors=[toys.Hush(shortest=0.1)],
        learners=[toys.Openers()],
        candidates={"starts": ["words"]},
        tolerance=1,
        fusion={"late": {"combiner": "mean", "branches": {"timing": timing, "terms": terms}}},
        decoder=toys.Likely(),
        titlers=[],
    )


def test_yaml_and_its_python_twin_give_the_same_model_file(toy_model, shows, tmp_path):
    toy_model.save(tmp_path / "yaml.cuefuse")
    python_twin().fit(cuefuse.Dataset(shows)).save(tmp_path / "python.cuefuse")
    assert (tmp_path / "yaml.cuefuse").read_bytes() == (tmp_path / "python.cuefuse").read_bytes()


def test_a_python_pipeline_saves_as_yaml(registry, toy_model, tmp_path):
    python_twin().save(tmp_path / "twin.yaml")
    assert Pipeline.load(tmp_path / "twin.yaml", registry=registry) == toy_model.pipeline


def test_a_saved_model_gives_the_same_scores(toy_model, registry, shows, tmp_path):
    toy_model.save(tmp_path / "model.cuefuse")
    loaded = Model.load(tmp_path / "model.cuefuse", registry=registry)
    before, after = (model.analyse(shows / "show0.vtt").scores.log_odds for model in (toy_model, loaded))
    np.testing.assert_array_equal(before, after)


def test_training_rows_get_tracks_fitted_without_their_group(toy_model, shows):
    examples = [replace(e, group=f"g{i // 2}") for i, e in enumerate(toy_model.pipeline.examples(shows))]
    state, derived = fit_learner(toys.Openers(), examples, folds=5)
    assert state["groups"] == ["g0", "g1"]
    assert [e.tracks["openers"].meta["fitted_on"] for e in derived] == [["g1"], ["g1"], ["g0"], ["g0"]]


def test_one_recording_is_enough_to_train(toy_model, tmp_path):
    show = write_show(tmp_path, "only", seed=5, stories=6)
    found = toy_model.pipeline.changed({"fusion.late.branches.terms": False}).fit(show).segment(show)
    assert set(truth_of(show).boundaries()) <= set(found.boundaries())


def test_any_scikit_learn_classifier_runs_but_cannot_be_saved(toy_model, shows, tmp_path):
    forest = RandomForestClassifier(10, random_state=0)
    pipeline = toy_model.pipeline.changed({"fusion": {"early": {"tracks": ["hush"], "classifier": forest}}})
    model = pipeline.fit(shows)
    assert len(model.segment(shows / "show1.vtt")) == 5
    with pytest.raises(CuefuseError, match=r"RandomForestClassifier.*cannot be saved"):
        model.save(tmp_path / "forest.cuefuse")


def test_a_pipeline_that_needs_training_says_so(toy_yaml, registry, shows):
    with pytest.raises(CuefuseError, match=r"toy\.yaml must be trained first"):
        cuefuse.segment(shows / "show0.vtt", pipeline=toy_yaml, registry=registry)


BROKEN = """\
extractors:
  hush: {shortest: soon}
  wisper: {}
learners:
  openers: {colour: red}
candidates: {starts: [wrods]}
fusion:
  early:
    classifier: {svm: {kernal: rbf, C: -1}}
    columns:
      - {track: loudness, measure: longest}
      - {track: hush, windwo: {after: 2}}
decoder: likley
"""


def test_every_problem_is_listed_with_its_path_and_line(tmp_path, registry):
    (tmp_path / "bad.yaml").write_text(BROKEN)
    with pytest.raises(PipelineError) as caught:
        Pipeline.load(tmp_path / "bad.yaml", registry=registry)
    lines = [line.partition("bad.yaml, ")[2] for line in str(caught.value).splitlines()[1:]]
    expected = [
        ("line 2: extractors.hush.shortest:", "'soon'"),
        ("line 3: extractors.wisper:", "Did you mean 'whisper'?"),
        ("line 5: learners.openers.colour:", "unknown setting"),
        ("line 6: candidates.starts[0]:", "Did you mean 'words'?"),
        ("line 9: fusion.early.classifier.svm.C:", "not -1"),
        ("line 9: fusion.early.classifier.svm.kernal:", "Did you mean 'kernel'?"),
        ("line 11: fusion.early.columns[0]:", "Series"),
        ("line 12: fusion.early.columns[1].windwo:", "Did you mean 'window'?"),
        ("line 13: decoder:", "Did you mean 'likely'?"),
    ]
    assert len(lines) == len(expected)
    for line, (place, cause) in zip(lines, expected, strict=True):
        assert line.startswith(place) and cause in line


def test_a_plugin_that_needs_another_kind_of_track_is_refused():
    class Misfit(toys.Openers):
        name = "misfit"

        def wants(self):
            return [cuefuse.Needs("words", cuefuse.Series)]

    with pytest.raises(PipelineError, match="needs 'words' as Series, but that is a track of Text"):
        Pipeline(learners=[Misfit()])


def test_extends_merges_settings_and_replaces_choices(toy_yaml, registry):
    child = toy_yaml.with_name("child.yaml")
    child.write_text(
        "extends: toy.yaml\nfusion: {late: {branches: {timing: false, terms: {classifier: {logistic: {}}}}}}\n"
    )
    branches = Pipeline.load(child, registry=registry).spec.fusion.late.branches
    assert list(branches) == ["terms"]
    assert (branches["terms"].classifier.name, len(branches["terms"].columns)) == ("logistic", 1)


def test_fast_settings_apply_only_when_asked_and_survive_saving(toy_model, registry, tmp_path):
    toy_model.pipeline.changed({"fast.hush.shortest": 1.5}).save(tmp_path / "fast.yaml")
    pipeline = Pipeline.load(tmp_path / "fast.yaml", registry=registry)
    assert [p.spec.extractors["hush"].shortest for p in (pipeline, pipeline.fast())] == [0.1, 1.5]
    assert pipeline.changed({"extractors.hush.shortest": 3}).fast().spec.extractors["hush"].shortest == 3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,50,story\n40,90,story\n", "line 3: .* overlaps"),
        ("0,50,story\n50,9000,story\n", "line 3: .* past the end"),
        ("0,50,story\n90,60,story\n", "line 3: .* before it starts"),
    ],
)
def test_faulty_labels_are_refused_with_file_and_line(toy_model, tmp_path, rows, cause):
    write_show(tmp_path, "show", seed=1)
    (tmp_path / "show.chapters.csv").write_text("start,end,label\n" + rows)
    with pytest.raises(CuefuseError, match=rf"show\.chapters\.csv, {cause}"):
        toy_model.pipeline.fit(tmp_path)


def test_a_scikit_learn_classifier_inside_a_learner_is_not_saved_either():
    fusion = {"early": {"tracks": ["caption_gaps"], "classifier": RandomForestClassifier()}}
    with pytest.raises(CuefuseError, match=r"RandomForestClassifier.*cannot be saved"):
        cuefuse.Pipeline(learners={"fusion": {"fusion": fusion}}).to_yaml()
