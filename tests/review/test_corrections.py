"""What the other commands make of labels that are checked in part."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cuefuse
from cuefuse import Segments
from cuefuse.toolkit.targets import LEFT_OUT, boundary_targets
from cuefuse_plugins.formats.json_documents import JsonReader
from cuefuse_plugins.formats.spreadsheet import CsvReader

STORED = Path(__file__).parents[1] / "stored" / "format-1"


def save(path, truth, checked):
    labels = Segments(replace(s, title=f"Part {n}", checked=n < checked) for n, s in enumerate(truth))
    path.with_name("talk.chapters.csv").write_text(cuefuse.render(labels, "csv"))
    return labels


def test_training_reads_the_checked_parts_alone(show, pipeline_file):
    path, truth = show
    save(path, truth, checked=2)
    [example] = cuefuse.Pipeline.load(pipeline_file).examples(path)
    assert [(s.start, s.label) for s in example.labels] == [
        (0, "story"),
        (truth[1].start, "story"),
        (truth[2].start, "unknown"),
    ]


def test_scoring_reads_the_checked_parts_alone(show):
    labels = save(*show, checked=2)
    only_the_first_boundary = Segments([labels[0], replace(labels[1], end=labels[-1].end)])
    report = cuefuse.score_segments([cuefuse.Scored(labels, only_the_first_boundary)])
    assert report["boundaries"].f1 == 1


@pytest.mark.parametrize("how", [("-p", "chapters"), ("--from", "chapters")])
def test_training_with_nothing_checked_is_refused(cli, show, how):
    save(*show, checked=0)
    done = cli("train", show[0], *how, "-o", show[0].with_name("mine.cuefuse"))
    assert done.status != 0
    assert "nothing is checked" in done.err


@pytest.mark.parametrize("format", ["csv", "json"])
def test_converting_keeps_what_is_checked(cli, show, format):
    labels = save(*show, checked=2)
    converted = show[0].with_name(f"copy.{format}")
    bare = ["--format-option", "records=false"] * (format == "json")
    assert cli("convert", show[0].with_name("talk.chapters.csv"), "-o", converted, *bare).status == 0
    assert cuefuse.read_labels(converted) == labels


def test_search_finds_the_unchecked_segments_too(show):
    labels = save(*show, checked=1)
    assert {hit.segment.title for hit in cuefuse.search(show[0].read_text(), show[0], top=100)} == {
        s.title for s in labels
    }


def test_a_model_fills_the_unknown_stretches_of_stored_corrections(tmp_path):
    shutil.copy(STORED / "show.vtt", tmp_path)
    shutil.copy(STORED / "corrections.csv", tmp_path / "show.chapters.csv")
    model = STORED / "model.cuefuse"
    hits = sorted(
        cuefuse.search((tmp_path / "show.vtt").read_text(), tmp_path, top=100, model=model),
        key=lambda hit: hit.segment.start,
    )
    assert hits[0].segment.title == "Opening, corrected"
    assert [hit.segment.start for hit in hits[2:]] == [
        s.start for s in cuefuse.segment(tmp_path / "show.vtt", model=model)[2:]
    ]
    assert len(hits) > 2


def test_a_place_that_is_checked_alone_teaches_that_place_alone():
    rows = "0,100,story,,,no,,40\n100,200,story,,,no,yes,\n200,300,story,,,no,,\n"
    text = f"start,end,label,title,confidence,checked,start_checked,dismissed\n{rows}"
    labels = CsvReader().labels(text)
    targets = boundary_targets(np.arange(0, 300, 20.0), cuefuse.checked_parts(labels), tolerance=5)
    assert {20 * row: target for row, target in enumerate(targets) if target != LEFT_OUT} == {40: 0, 100: 1}
    kept = JsonReader().labels(cuefuse.render(CsvReader().labels(cuefuse.render(labels, "csv")), "json"))
    assert [(s.start_checked, list(s.dismissed)) for s in kept] == [(False, [40]), (True, []), (False, [])]


def test_a_recording_with_single_checked_places_is_trained_on_beside_checked_segments(doubted, pipeline_file):
    path, starts = doubted
    labels = path.with_name("talk.chapters.csv")
    labels.write_text(f"start,label,checked,start_checked\n0,story,no,\n{starts[1]},story,no,yes\n")
    with pytest.raises(cuefuse.CuefuseError, match="only single places are checked"):
        cuefuse.train(path.parent, pipeline=pipeline_file)
    cuefuse.testing.write_show(path.parent, "whole", seed=1)
    model = cuefuse.train(path.parent, pipeline=pipeline_file)
    assert model.trained_on["samples"] == {"boundary": 5}
    assert cuefuse.evaluate(path.parent, model=model)["boundaries"].true == 4
