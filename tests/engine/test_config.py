import numpy as np
import pytest
from safetensors.numpy import save_file

import cuefuse
from cuefuse import (
    CuefuseError,
    EarlyFusion,
    Extractor,
    Gives,
    LateFusion,
    Learner,
    Needs,
    Pipeline,
    PipelineError,
    Points,
    Series,
)
from cuefuse.model.loading import load
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from tests.engine import toys


class Relay(Learner):
    name = "relay"
    reads: str = "words"
    track: str = "relayed"

    def provides(self):
        return [Gives(self.track, Points, "words")]

    def wants(self):
        return [Needs(self.reads)]

    def apply(self, state, tracks):
        return {}


def test_learners_run_after_those_that_they_read():
    learners = {"last": Relay(reads="b", track="c"), "first": Relay(track="a"), "second": Relay(reads="a", track="b")}
    assert list(Pipeline(learners=learners).spec.learners) == ["first", "second", "last"]


def test_learners_that_read_one_another_are_refused():
    with pytest.raises(PipelineError, match="one wants 'b'; two wants 'a'"):
        Pipeline(learners={"one": Relay(reads="b", track="a"), "two": Relay(reads="a", track="b")})


def test_the_decoder_has_the_pipelines_tolerance():
    assert Pipeline.load("chapters", overrides={"tolerance": 30}).spec.decoder.tolerance == 30
    assert Pipeline.load("texttiling", overrides={"tolerance": 15}).spec.decoder.tolerance == 15


def test_a_tolerance_written_on_the_decoder_is_the_pipelines(tmp_path):
    (tmp_path / "p.yaml").write_text("extends: chapters\ndecoder: {durations: {tolerance: 8}}\n")
    pipeline = Pipeline.load(tmp_path / "p.yaml")
    assert pipeline.spec.tolerance == pipeline.spec.decoder.tolerance == 8
    assert pipeline.changed({"tolerance": 30}).spec.decoder.tolerance == 30
    assert "tolerance" not in pipeline.to_data()["decoder"]["durations"]


def test_a_stored_pair_of_tolerances_holds_until_the_tolerance_is_set(tmp_path):
    (tmp_path / "p.yaml").write_text("tolerance: 2\ndecoder: {peaks: {tolerance: 5}}\n")
    pipeline = Pipeline.load(tmp_path / "p.yaml")
    assert (pipeline.spec.tolerance, pipeline.spec.decoder.tolerance) == (2, 5)
    assert Pipeline(**pipeline.to_data()).spec == pipeline.spec
    assert pipeline.changed({"tolerance": 30}).spec.decoder.tolerance == 30
    assert Pipeline(decoder=cuefuse.create("peaks"), tolerance=9).spec.decoder.tolerance == 9


def test_without_takes_a_modality_away(toy_model, shows):
    deaf = toy_model.under(toy_model.pipeline.changed({"without": ["words"]}))
    assert "words" in toy_model.tracks(shows / "show0.vtt")
    assert not list(deaf.tracks(shows / "show0.vtt"))


def test_without_refuses_what_is_no_modality():
    with pytest.raises(PipelineError, match=r"without: no modality is called 'video'.*picture, sound"):
        Pipeline.load("news", overrides={"without": ["video"]})
    with pytest.raises(PipelineError, match=r"takes no .*`without`"):
        Pipeline(table={}, fusion={"early": {}}, without=["sound"])


def test_fast_follows_a_recording_to_the_preset_that_is_chosen():
    chosen = Pipeline.load("auto", overrides={"extractors.whisper.beam": 3, "extractors.stills": False}).fast()
    extractors = chosen.variant("news").spec.extractors
    assert (extractors["whisper"].over, extractors["whisper"].beam, extractors["stills"]) == ("worth_hearing", 3, None)


def test_a_model_file_comes_before_a_preset_of_its_name(toy_model, registry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chapters").mkdir()
    toy_model.save(tmp_path / "news")
    assert load("chapters").preset == "chapters"
    assert load("news", registry=registry).state.keys() == toy_model.state.keys()


def test_fusion_estimators_stand_for_the_fusion_section(toy_model):
    opens = {"track": "openers", "measure": "starts", "window": {"around": 0.5}}
    timing = EarlyFusion(["hush"], binarizer="quantiles", classifier="logistic")
    late = LateFusion({"timing": timing, "terms": (cuefuse.create("svm", C=3), [opens])}, combiner="mean")
    assert toy_model.pipeline.changed({"fusion": late}) == toy_model.pipeline
    assert list(toy_model.pipeline.changed({"fusion": LateFusion({"one": "hush"})}).spec.fusion.late.branches) == [
        "one"
    ]


def test_a_pipeline_with_an_early_fusion_trains(shows):
    fusion = EarlyFusion({"timing": ["caption_gaps"], "words": ["cue_terms"]}, classifier="logistic")
    pipeline = Pipeline(learners=["cue_terms"], candidates={"starts": ["sentences"]}, fusion=fusion, titlers=[])
    assert pipeline.spec.fusion.early.tracks == ("caption_gaps", "cue_terms")
    assert len(pipeline.fit(shows).segment(shows / "show1.vtt")) == 5


def test_extract_runs_the_extractor_that_it_is_given(shows):
    every, long = (cuefuse.extract(shows / "show0.vtt", toys.Hush(shortest=seconds)) for seconds in (0, 1))
    assert 0 < len(long) < len(every) and min(long.ends - long.starts) >= 1


class Lengths(Extractor):
    name = "lengths"
    unit: str = "seconds"

    def provides(self):
        return [Gives("lengths", Series, "words")]

    def wants(self):
        return [Needs("words")]

    def extract(self, inputs):
        words = inputs.tracks["words"]
        return {"lengths": Series(words.starts, words.ends - words.starts, [self.unit])}


def test_a_series_that_lost_a_trained_column_is_refused(shows):
    fusion = EarlyFusion(["lengths"], classifier="logistic")
    model = Pipeline(extractors=[Lengths()], candidates={"starts": ["words"]}, fusion=fusion, titlers=[]).fit(shows)
    with pytest.raises(CuefuseError, match="lacks the column 'seconds'"):
        cuefuse.segment(shows / "show0.vtt", model=model, overrides={"extractors.lengths.unit": "frames"})


@pytest.mark.parametrize("name", [r'"a\0b"', "a" * 5000], ids=["null", "long"])
def test_extending_what_cannot_be_a_file_is_refused(tmp_path, name):
    (tmp_path / "p.yaml").write_text(f"extends: {name}")
    with pytest.raises(CuefuseError, match=r"p\.yaml, line 1: extends: "):
        Pipeline.load(tmp_path / "p.yaml")


@pytest.mark.parametrize(
    ("setting", "value"),
    [("cohesion.scales", [10, 20]), ("lexical_cohesion.scales", [10]), ("embeddings.model", MULTILINGUAL_MODEL)],
)
def test_an_override_that_changes_a_trained_input_is_refused_before_any_work(setting, value):
    with pytest.raises(CuefuseError, match=f"trained first, as it changes the {setting.partition('.')[0]} extractor"):
        cuefuse.Segmenter(pipeline="chapters", overrides={f"extractors.{setting}": value})


def test_a_folder_of_weights_passes_only_as_a_copy_of_the_trained_ones(tmp_path):
    path = cuefuse.Registry.installed().presets["chapters"].with_suffix(".cuefuse")
    copy = cuefuse.fetch_weights(ENGLISH_MODEL, files=["model.safetensors"])
    assert cuefuse.Model.load(path, overrides={"extractors.embeddings.model": str(copy)})
    save_file({"embeddings.LayerNorm.weight": np.ones(384, np.float32)}, tmp_path / "model.safetensors")
    with pytest.raises(CuefuseError, match="changes the embeddings extractor"):
        cuefuse.Model.load(path, overrides={"extractors.embeddings.model": str(tmp_path)})
