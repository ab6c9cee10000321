"""A folder's index, in a real browser."""

from threading import Event

from playwright.sync_api import expect

import cuefuse
from cuefuse.base import progress
from cuefuse.model.segmenter import Segmenter
from cuefuse.testing import write_show
from tests.review.driving import press, rows, saved
from tests.synthetic import tone, write_sound


def unlabelled(folder, name, **options):
    path = write_show(folder, name, **{"seed": 1} | options)
    path.with_suffix(".chapters.csv").unlink()
    return path


def row(page, name):
    return page.locator("li", has=page.get_by_role("link", name=name, exact=True))


def test_the_index_agrees_with_the_pages_and_notices_new_files(page, serve, tmp_path, tmp_path_factory):
    path = unlabelled(tmp_path, "part 10")
    write_show(tmp_path, "<b>faulty", seed=2).with_suffix(".chapters.csv").write_text("start,end\n0,50\n20,60\n")
    write_sound(plain := tmp_path_factory.mktemp("plain") / "plain.m4a", tone(4))
    plain.with_suffix(".chapters.csv").write_text("start,title\n0,One\n2,Two\n")
    cuefuse.cut(plain, tmp_path / "Part 9.m4a", segments=plain.with_suffix(".chapters.csv"))
    server = serve(tmp_path)
    page.goto(f"{server.url}?by-name")
    expect(page.locator("li > a")).to_have_text(["<b>faulty", "Part 9", "part 10"])
    expect(page.locator(".standing")).to_have_text(["faulty labels", "100% checked", "not checked"])
    expect(row(page, "<b>faulty")).to_contain_text("faulty.chapters.csv, line 3")
    expect(page.locator("#total")).to_contain_text("3 recordings")
    expect(page.locator("#total")).to_contain_text("1 checked in full · model: gaps")

    unlabelled(tmp_path, "part 11")
    row(page, "part 11").click()
    expect(page.locator("nav")).to_contain_text("4 of 4")
    page.get_by_role("link", name="Previous").click()
    expect(page.locator("#summary")).to_be_attached()
    expect(page.locator("h1")).to_have_text("part 10")
    press(page, "Enter", "ArrowRight", "b")
    saved(page, path)
    inside = page.inner_text("#checked-text")
    assert inside.endswith("% and 1 place checked")
    page.get_by_role("link", name="Previous").click()
    expect(page.locator("#checked-text")).to_have_text("100% checked")
    page.get_by_role("link", name="Previous").click()
    expect(page.locator(".problem")).to_contain_text("faulty.chapters.csv, line 3")
    page.get_by_role("link", name="cuefuse").click()
    expect(row(page, "part 10").locator(".standing")).to_have_text(inside)
    (tmp_path / "<b>faulty.chapters.csv").write_text("start,end\n0,50\n")
    expect(page.locator(".why")).to_have_count(0)


def test_a_slow_recording_shows_its_progress_and_holds_up_no_other(page, serve, tmp_path, monkeypatch):
    may_finish, model_for = Event(), Segmenter.model_for

    def slowly(self, recording):
        with progress.task("listening", 10) as advance:
            while recording.id == "a slow one" and not may_finish.wait(0.05):
                advance(4)
        return model_for(self, recording)

    monkeypatch.setattr(Segmenter, "model_for", slowly)
    monkeypatch.setattr("cuefuse.apps.review.session.PATIENCE", 0.2)
    unlabelled(tmp_path, "a slow one"), unlabelled(tmp_path, "quick", seed=2)
    server = serve(tmp_path)
    page.goto(server.url)
    expect(row(page, "a slow one")).to_contain_text("Analysing 40% (listening)")
    row(page, "quick").click()
    expect(rows(page)).to_have_count(5)
    page.get_by_role("link", name="Previous").click()
    expect(page.locator("main")).to_contain_text("Analysing 40%")
    may_finish.set()
    expect(rows(page)).to_have_count(5)


def test_the_most_doubtful_comes_first_and_the_model_adapts_to_what_is_checked(page, serve, tmp_path):
    for seed in range(2):
        write_show(tmp_path, f"a checked {seed}", seed=seed, pause=0.9)
    unlabelled(tmp_path, "b clear", pause=4, stories=3)
    faint = unlabelled(tmp_path, "c faint", seed=5, pause=0.9, stories=6)
    (tmp_path / "adapted.cuefuse").write_text("precious")
    page.goto(serve(tmp_path).url)
    page.mouse.move(0, 0)
    expect(page.locator("li > a")).to_have_text(["c faint", "b clear", "a checked 0", "a checked 1"])
    page.get_by_role("button", name="Adapt the model").click()
    expect(page.locator("#total")).to_contain_text("model: adapted-2.cuefuse")
    assert (tmp_path / "adapted.cuefuse").read_text() == "precious"
    adapted = cuefuse.Model.load(tmp_path / "adapted-2.cuefuse")
    assert adapted.trained_on["recordings"] == 2
    row(page, "c faint").click()
    expect(page.locator("#summary")).to_contain_text("adapted-2.cuefuse")
    expect(rows(page).locator(".number")).to_have_text(
        ["", *(f"{s.confidence:.0%}" for s in adapted.segment(faint)[1:])]
    )
