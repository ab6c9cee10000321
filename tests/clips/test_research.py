"""What a researcher reaches for."""

import runpy

import numpy as np
import pytest

import cuefuse
from cuefuse.plugin.entry import KINDS
from cuefuse.testing import check_plugin, write_shows
from tests.synthetic import noise, tone, write_sound


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for number in range(3):
        write_sound(folder / f"hiss{number}.wav", noise(1, seed=number, level=0.05 + 0.02 * number))
        write_sound(folder / f"beep{number}.wav", tone(1, 400 + 50 * number))
        write_sound(folder / f"peep{number}.wav", tone(1, 3000 + 50 * number))
    rows = [f"{label}{number},{label},take{number}" for label in ("hiss", "beep", "peep") for number in range(3)]
    (folder / "index.csv").write_text("\n".join(["id,label,group", *rows]))
    return folder


@pytest.fixture(scope="module")
def pipeline():
    tiny = {"extractors.sound_embeddings.model": "openai/whisper-tiny"}
    return cuefuse.Pipeline.load("events", overrides={"candidates": {"windows": None, "whole": True}, **tiny})


def test_clips_get_an_accuracy_and_a_confusion_matrix(clips, pipeline):
    report = cuefuse.evaluate(clips, pipeline=pipeline, workers=cuefuse.Workers(jobs=1))
    assert report.figures["accuracy"] == 1 and not report.warnings
    assert report.confusion.to_frame().to_numpy().tolist() == (3 * np.eye(3)).tolist()
    assert report.to_dict()["confusion"]["hiss"] == {"beep": 0, "hiss": 3, "peep": 0}
    assert "hiss  0     3     0" in str(report)


def test_a_clip_with_a_wrong_or_no_answer_is_counted():
    def whole(*labels):
        return cuefuse.Segments(cuefuse.Segment(0, 5, label) for label in labels)

    pairs = [(whole("a"), whole("a")), (whole("a"), whole("b")), (whole("b"), whole())]
    confusion = cuefuse.score_segments([cuefuse.Scored(*pair) for pair in pairs], detection=True).confusion
    assert confusion.counts == {"a": {"a": 1, "b": 1, "(none)": 0}, "b": {"a": 0, "b": 0, "(none)": 1}}


def test_a_model_of_exclusive_labels_is_saved_scored_explained_and_plotted(clips, pipeline, tmp_path):
    pipeline.fit(clips, workers=cuefuse.Workers(jobs=1)).save(tmp_path / "clips.cuefuse")
    model = cuefuse.Model.load(tmp_path / "clips.cuefuse")
    analysis = model.analyse(clips / "hiss0.wav")
    frame = analysis.scores.to_frame()
    assert list(frame) == ["start", "end", "beep", "hiss", "peep"]
    assert cuefuse.probability(frame.iloc[0, 2:].to_numpy()).sum() == pytest.approx(1)
    why = cuefuse.explain(clips / "hiss0.wav", at=0.5, model=model)
    assert why.evidence.label == "hiss"

    more = {"$level$": cuefuse.Series([0, 1], [1, 2]), "cuts": cuefuse.Points([0.5]), "none": cuefuse.Spans([], [])}
    figure = cuefuse.plot(analysis.tracks.plus(more), scores=analysis.scores, found=analysis.segments)
    assert [axes.get_title("left") for axes in figure.axes] == ["sound_embeddings", *more, "scores", "found"]
    figure.axes[0].set_xlim(0.25, 0.75)
    assert figure.axes[-1].get_xlim() == (0.25, 0.75) and figure._repr_png_().startswith(b"\x89PNG")


def test_the_feature_table_needs_no_model(clips, pipeline, tmp_path):
    table = pipeline.feature_table(clips, workers=cuefuse.Workers(jobs=1))
    assert table.loc[table.id == "hiss1", ["group", "start", "end", "label"]].to_numpy().tolist() == [
        ["take1", 0, 1, "hiss"]
    ]
    fusion = cuefuse.LateFusion(table.attrs["modalities"]).fit(table.iloc[:, 5:], table.label, groups=table.group)
    assert fusion.score(table.iloc[:, 5:], table.label) == 1

    words = cuefuse.Pipeline(
        learners=["cue_terms"], candidates={"starts": ["sentences"]}, fusion={"early": {"tracks": ["cue_terms"]}}
    )
    table = words.feature_table(write_shows(tmp_path, 2), workers=cuefuse.Workers(jobs=1))
    truth = cuefuse.read_labels(tmp_path / "show0.chapters.csv").boundaries()
    assert table.query("id == 'show0' and label == 'boundary'").start.tolist() == pytest.approx(truth, abs=1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_plugin_of_each_kind_keeps_its_contract(kind, tmp_path, cli):
    assert cli("new-plugin", tmp_path / "my-own", "--kind", kind).status == 0
    plugin = runpy.run_path(tmp_path / "my-own" / "my_own.py")[f"MyOwn{kind.title()}"]
    assert plugin.kind == kind
    check_plugin(plugin())


def test_a_model_names_the_plugin_that_it_lacks(tmp_path, cli):
    cli("new-plugin", tmp_path / "centroid", "--kind", "classifier")
    registry = cuefuse.Registry(plugins=[tmp_path / "centroid" / "centroid.py"])
    fusion = {"early": {"tracks": ["caption_gaps"], "classifier": "centroid"}}
    pipeline = cuefuse.Pipeline(candidates={"starts": ["sentences"]}, fusion=fusion, titlers=[], registry=registry)
    pipeline.fit(write_shows(tmp_path / "shows", 2), workers=cuefuse.Workers(jobs=1)).save(tmp_path / "a.cuefuse")
    with pytest.raises(cuefuse.CuefuseError, match=r"a\.cuefuse: needs a plugin .* the classifier 'centroid'"):
        cuefuse.Model.load(tmp_path / "a.cuefuse")
