"""The page gives the reasons that `explain` gives, and one probability."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import cuefuse
from cuefuse.testing import write_show
from tests.review.driving import press, rows, visit


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    """A model that reads the words, of shows in which all talk of the harvest is a commercial."""
    folder = tmp_path_factory.mktemp("worded")
    for seed in range(4):
        labels = write_show(folder, f"show{seed}", seed=seed, stories=6).with_suffix(".chapters.csv")
        rows = (replace(s, label="commercial") if s.title == "Harvest" else s for s in cuefuse.read_labels(labels))
        labels.write_text(cuefuse.render(cuefuse.Segments(rows), "csv"))
    early = {"columns": [{"track": "label_terms", "measure": "value"}], "classifier": "logistic"}
    labelling = {"candidates": {"spans": "sentences"}, "fusion": {"early": early}, "modality": "words"}
    pipeline = cuefuse.Pipeline(
        learners={"cue_terms": {"recordings": 1}, "label_terms": {"recordings": 1}, "fusion": labelling},
        candidates={"starts": ["sentences"]},
        tolerance=1,
        folds=2,
        fusion={"early": {"tracks": ["cue_terms", "caption_gaps"], "windows": [1], "classifier": "logistic"}},
        decoder={"durations": {"labels": ["fused"]}},
        titlers=[],
    )
    return pipeline.fit(folder)


def number(text):
    return float(text.split()[-1].replace("−", "-"))


def test_a_boundary_and_a_commercial_say_why_they_are_one(page, serve, worded, tmp_path):
    path = write_show(tmp_path, "talk", seed=8, stories=6)
    path.with_suffix(".chapters.csv").unlink()
    index, commercial = next((n, s) for n, s in enumerate(worded.segment(path)) if s.label == "commercial")
    why = cuefuse.explain(path, model=worded, at=commercial.start)
    visit(page, serve(path, model=worded).first)
    rows(page).nth(index).click()

    boundary, label = page.locator("#evidence section").all()
    expect(label.locator("h2")).to_contain_text("is labelled commercial")
    for section, evidence in ((boundary, why.evidence), (label, why.label)):
        assert section.locator(".reason > :first-child").all_inner_texts() == [r.text for r in evidence.reasons]
        sums = Counter()
        for reason in section.locator(".reason").all():
            sums[reason.get_attribute("title").partition(":")[0]] += number(reason.inner_text())
        chips = {chip.split()[0]: number(chip) for chip in section.locator(".modalities span").all_inner_texts()}
        assert chips and chips == pytest.approx(dict(sums))
    assert re.findall(r"\d+%", boundary.inner_text()) == [f"{commercial.confidence:.0%}"]
    assert re.findall(r"\d+%", rows(page).nth(index).inner_text()) == [f"{commercial.confidence:.0%}"]

    def marked():
        return {" ".join(re.findall(r"\w+", mark.lower())) for mark in page.locator("mark").all_text_contents()}

    quoted = {quote.words for reason in (*why.evidence.reasons, *why.label.reasons) for quote in reason.quotes}
    assert len(quoted) > 1 and marked() == quoted

    press(page, ".")
    assert "%" not in boundary.inner_text() + rows(page).nth(index).inner_text()
    rows(page).first.click()
    assert not marked()


def test_adapting_to_checked_stories_alone_does_not_forget_what_a_commercial_is(worded, tmp_path):
    write_show(tmp_path / "checked", "stories", seed=9, stories=3).with_suffix(".chapters.csv").write_text(
        "start,label,checked\n0,story,no\n55,story,yes\n100,story,no\n"
    )
    adapted = cuefuse.adapt(worded, tmp_path / "checked")
    found = adapted.segment(write_show(tmp_path, "talk", seed=8, stories=6))
    assert [segment.label for segment in found].count("commercial") == 1
