"""Read-only pages, opened as someone who was sent them would."""

import shutil

import pytest
from playwright.sync_api import expect

import cuefuse
from cuefuse.apps.review.playable import write_playable
from cuefuse.io.media.file import Media
from tests.review.driving import plays_to_the_second_line, press, rows, ticks, visit


@pytest.fixture
def large(capture, monkeypatch):
    """Media that browsers play, and that is too large to go inside a page."""
    monkeypatch.setattr("cuefuse.apps.review.pages.EMBEDDED_BYTES", 0)
    write_playable(Media(capture), capture.with_suffix(".mp4"))
    capture.unlink()
    return capture.with_suffix(".mp4")


def test_the_one_file_plays_shows_what_was_checked_and_cannot_be_edited(page, model, capture):
    capture.with_suffix(".chapters.csv").write_text("start,checked,notes\n0,yes,my secret\n1.5,no,\n")
    path = capture.parent / "shared" / "my page #1.html"
    cuefuse.write_review_page(capture, path, model=model)
    assert list(path.parent.iterdir()) == [path] and "my secret" not in path.read_text()
    visit(page, path.as_uri())
    assert plays_to_the_second_line(page)
    press(page, "b")
    rows(page).last.get_by_role("checkbox").press("Space")
    assert ticks(page) == [True, False]
    expect(page.locator("#checked-text")).to_contain_text("% checked")
    expect(page.get_by_role("button", name="Add")).to_be_hidden()


def test_large_media_is_named_looked_for_beside_the_page_and_can_be_picked(page, cli, large, tmp_path_factory):
    written, sent = tmp_path_factory.mktemp("written") / "page.html", tmp_path_factory.mktemp("sent")
    assert f"Send {large} with it" in cli("review", large, "-p", "equal_spacing", "--html", written).err
    shutil.copy(written, sent)
    elsewhere = large.rename(large.with_name("moved.mp4"))
    visit(page, (sent / "page.html").as_uri())
    expect(page.locator("#player-note")).to_contain_text("This page plays talk.mp4")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Pick the file").click()
    chooser.value.set_files(elsewhere)
    expect(page.locator("#stage.picture")).to_be_visible()
    elsewhere.rename(sent / "talk.mp4")
    page.reload()
    assert plays_to_the_second_line(page)


def test_a_folder_holds_all_that_its_pages_need(page, cli, large, tmp_path_factory):
    folder, out = large.parent, tmp_path_factory.mktemp("out") / "pages"
    cuefuse.testing.write_show(folder / "older", "a b", seed=1)
    (folder / "silent.mp3").write_text("no sound")
    assert "1 of 3 recordings failed" in cli("review", folder, "-p", "equal_spacing", "--html", out).err
    large.unlink()
    page.goto((out.rename(out.with_name("sent")) / "review.html").as_uri())
    expect(page.locator(".standing")).to_have_text(["100% checked", "failed", "not checked"])
    page.get_by_role("link", name="older/a b").click()
    page.get_by_role("link", name="Next").click()
    assert plays_to_the_second_line(page)
    page.get_by_role("link", name="cuefuse").click()
    expect(page.locator("#total")).to_contain_text("3 recordings")


def test_the_name_decides_between_a_file_and_a_folder(cli, show):
    path, folder = show[0], show[0].parent

    def review(given, html):
        return cli("review", given, "-p", "equal_spacing", "--html", html)

    assert review(path, folder / "pages").status == review(folder, folder / "one.html").status == 0
    assert (folder / "pages" / "review.html").is_file() and (folder / "one.html").is_file()
    cuefuse.testing.write_show(folder, "other", seed=1)
    assert "one page cannot hold 2 recordings" in review(folder, folder / "two.html").err
    assert review(folder, folder).status == 0 and len(cuefuse.Dataset(folder)) == 2
    assert "never written over" in review(path, path).err
