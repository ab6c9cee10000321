"""Edits in a real browser: each does what it says, and vouches only for what it touched."""

import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import cuefuse
from cuefuse.toolkit.targets import LEFT_OUT, boundary_targets
from tests.review.driving import SCRIPT, place_of, playhead, press, rows, said, saved, ticks, visit


def test_the_whole_loop(page, cli, show, pipeline_file, tmp_path_factory):
    """Segment badly, correct that, train on what was saved, and segment another show well."""
    path, truth = show
    elsewhere = tmp_path_factory.mktemp("loop")
    other = cuefuse.testing.write_show(elsewhere, "other", seed=10)
    expected = cuefuse.read_labels(elsewhere / "other.chapters.csv").boundaries()

    def boundaries_by(*choice):
        assert cli("segment", other, *choice, "-o", elsewhere / "found.csv").status == 0
        return cuefuse.read_labels(elsewhere / "found.csv").boundaries().tolist()

    assert boundaries_by("-p", "equal_spacing") != pytest.approx(expected, abs=1)
    program = [sys.executable, "-c", "from cuefuse.cli.main import main; main()"]
    command = [*program, "review", path, "-p", "equal_spacing", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            visit(page, server.stdout.readline())
            press(page, *["ArrowDown", "Delete"] * (rows(page).count() - 1))
            for segment in truth[1:]:
                page.get_by_text(cuefuse.read_transcript(path).between(segment.start, 1e9).texts[0]).last.click()
                press(page, "b")
            page.get_by_role("button", name="Check all").click()
            assert saved(page, path).boundaries() == pytest.approx(truth.boundaries(), abs=0.1)
        finally:
            server.terminate()
    assert cli("train", path.parent, "-p", pipeline_file, "-o", elsewhere / "mine.cuefuse").status == 0
    assert boundaries_by("-m", elsewhere / "mine.cuefuse") == pytest.approx(expected, abs=2.5)


def test_editing_by_mouse_and_keyboard(page, serve, show, model):
    path, truth = show
    visit(page, serve(path).first)
    expect(rows(page)).to_have_count(5)
    press(page, "ArrowDown")
    expect(page.locator("#evidence .reason").first).to_contain_text("caption")

    proposed = model.segment(path)[1].start
    page.mouse.move(*place_of(page, proposed, truth[-1].end))
    page.mouse.down()
    page.mouse.move(*place_of(page, proposed + 10, truth[-1].end), steps=3)
    page.mouse.up()
    press(page, "l", "t")
    page.keyboard.type(SCRIPT)
    press(page, "Enter")
    first, second, *rest = saved(page, path)
    assert second.start == pytest.approx(proposed + 10, abs=1.2)
    assert (first.label, second.label, second.title) == ("story", "commercial", SCRIPT)
    assert [(segment.label, segment.checked) for segment in rest] == [("story", False)] * 3

    page.mouse.dblclick(*place_of(page, 20, truth[-1].end))
    assert len(saved(page, path)) == 6
    press(page, "Control+z", "Control+z", "Control+Shift+z")
    assert list(saved(page, path)) == [first, second, *rest]

    page.reload()
    expect(rows(page)).to_have_count(5)
    expect(page.locator(".opening").nth(1)).to_have_text(SCRIPT)
    assert ticks(page) == [False] * 5


def taught(labels, starts):
    """What training makes of each of these times."""
    return boundary_targets(np.array(starts), cuefuse.checked_parts(labels), tolerance=1).tolist()


def test_an_edit_leaves_unseen_places_doubtful_and_out_of_training(page, serve, doubted):
    path, starts = doubted
    visit(page, serve(path).first)
    press(page, *["ArrowRight"] * 4, "b")
    assert said(page) == "Added a boundary at 0:20.0."
    press(page, "n")
    assert playhead(page) == pytest.approx(starts[1], abs=0.1)
    press(page, "t", "x", "Enter", "l")
    labels = saved(page, path)
    assert not any(segment.checked for segment in labels)
    assert taught(labels, [20, 30, *starts[1:]]) == [1, *[LEFT_OUT] * 5]
    expect(page.locator("#checked-text")).to_have_text("1 place checked")


def test_keys_act_on_the_doubtful_place_at_the_playhead(page, serve, doubted):
    path, starts = doubted
    visit(page, serve(path).first)
    press(page, "Delete")
    assert said(page).startswith("There is no boundary at the playhead")
    page.mouse.click(*place_of(page, starts[1] + 1, cuefuse.read_transcript(path).ends[-1]))
    assert playhead(page) == pytest.approx(starts[1], abs=0.1)
    press(page, ".")
    assert said(page).startswith("This is only a suggestion")
    press(page, "m")
    assert said(page).startswith("No boundary is within")
    press(page, "Delete")
    assert said(page).startswith(f"Dismissed the suggestion at {cuefuse.clock(starts[1])}")
    press(page, "n", "Enter")
    assert said(page).startswith(f"Accepted the boundary at {cuefuse.clock(starts[2])}")
    press(page, "n", "Enter", "Control+z")
    assert said(page).startswith(f"Undone: Added a boundary at {cuefuse.clock(starts[3])}")
    labels = saved(page, path)
    assert [segment.start for segment in labels] == [0, starts[2], starts[4]]
    assert taught(labels, starts[1:]) == [0, 1, LEFT_OUT, LEFT_OUT]
    page.reload()
    press(page, "n")
    assert (playhead(page), said(page)[:21]) == (pytest.approx(starts[3], abs=0.1), "1 doubtful place left")


def test_a_checked_segment_does_not_grow_over_what_nobody_has_seen(page, serve, doubted):
    path, starts = doubted
    visit(page, serve(path).first)
    press(page, "Enter")
    assert said(page).endswith("which dismisses 1 suggestion.")
    press(page, ".")
    assert ticks(page) == [True, False, False]
    press(page, "ArrowRight", "ArrowRight", "m")
    assert ticks(page) == [False, False, False]
    press(page, "Control+z", "ArrowUp", "Delete")
    labels = saved(page, path)
    assert [segment.checked for segment in labels] == [False, False]
    assert taught(labels, starts[2:4]) == [0, LEFT_OUT]
    assert labels[0].notes == {"notes": "note 0; note 2"}


def test_a_cleared_label_keeps_its_title_its_boundaries_and_the_notes(page, serve, doubted):
    path, _ = doubted
    before = cuefuse.read_labels(path.with_name("talk.chapters.csv"))
    visit(page, serve(path).first)
    rows(page).nth(1).get_by_role("checkbox").click()
    rows(page).nth(1).get_by_role("button", name="Edit").click()
    rows(page).nth(1).locator(".label").click(click_count=3)
    press(page, "Backspace", "Enter", "u")
    after = saved(page, path)
    assert [(s.start, s.title, s.notes) for s in after] == [(s.start, s.title, s.notes) for s in before]
    assert [(s.label, s.checked) for s in after] == [("story", False), ("", True), ("story", False)]
    page.reload()
    expect(rows(page).nth(1).locator(".title")).to_have_value(before[1].title)


def test_stray_clicks_edit_nothing_and_up_does_not_stick(page, serve, doubted):
    path, starts = doubted
    visit(page, serve(path).first)
    page.locator("#strip").dblclick(position={"x": 40, "y": 40})
    for part in (".title", ".label"):
        rows(page).nth(2).locator(part).click(force=True)
        assert playhead(page) == pytest.approx(starts[4], abs=0.1)
        press(page, "ArrowUp")
        assert playhead(page) == pytest.approx(starts[2], abs=0.1)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    # In one turn of the page's own loop, so that no slow machine lets more time pass than a person would.
    press(page, "ArrowDown", "Shift+ArrowRight")
    send = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    page.evaluate(f"keys => keys.forEach(key => {send})", [" ", "ArrowUp", " "])
    assert playhead(page) == pytest.approx(starts[2], abs=0.1)
