"""Edits outlast a lost request, a stopped server and a conflict."""

from playwright.sync_api import expect

import cuefuse
from tests.review.driving import plays_to_the_second_line, press, rows, saved, ticks, visit


def retitle(page, title):
    press(page, "t")
    page.keyboard.insert_text(title)
    press(page, "Enter")


def test_an_edit_that_could_not_be_saved_is_sent_again(page, serve, show):
    visit(page, serve(show[0]).first)
    page.route("**/labels", lambda route: route.abort())
    press(page, "Enter")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.unroute("**/labels")
    assert [segment.checked for segment in saved(page, show[0])] == [True, False, False, False, False]
    expect(page.locator("#trouble")).to_be_hidden()


def test_edits_made_after_the_server_stopped_can_be_downloaded_and_come_back(page, serve, doubted):
    path, _ = doubted
    server = serve(path)
    visit(page, server.first)
    server.stop()
    retitle(page, '=Grüß, "Gott"')
    press(page, "n", "Delete", "n", "Enter", "ArrowDown", "Enter")
    expect(page.locator("#trouble")).to_contain_text("has stopped")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my edits").click()
    assert download.value.suggested_filename == "talk.chapters.csv"
    download.value.save_as(copy := path.with_name("downloaded.csv"))
    assert "'=Grüß" in copy.read_text(encoding="utf-8")

    visit(page, serve(path, port=server.port).first)
    labels = saved(page, path)
    assert (labels[0].title, len(labels[0].dismissed), labels[1].start_checked) == ('=Grüß, "Gott"', 1, True)

    def facts(segments):
        return [(s.start, s.end, s.title, s.checked, s.start_checked, s.dismissed, s.notes) for s in segments]

    assert facts(cuefuse.read_labels(copy)) == facts(labels)


def test_a_conflict_loses_neither_version(page, serve, doubted):
    path, _ = doubted
    visit(page, serve(path).first)
    retitle(page, "First")
    saved(page, path)
    path.with_name("talk.chapters.csv").write_text(theirs := "start,title\n0,Theirs\n")
    retitle(page, "Mine")
    expect(page.locator("#trouble")).to_contain_text("changed elsewhere")
    page.reload()
    page.get_by_role("button", name="Save mine").click()
    assert saved(page, path)[0].title == "Mine"
    assert path.with_name("talk.labels-2.csv.bak").read_text() == theirs

    path.with_name("talk.chapters.csv").write_text(theirs)
    retitle(page, "Never mind")
    page.get_by_role("button", name="Discard mine").click()
    expect(rows(page).first.locator(".title")).to_have_value("Theirs")
    assert ticks(page) == [True]


def test_a_capture_plays_from_a_copy_and_the_player_says_when_the_server_stops(page, serve, capture):
    server, asked = serve(capture), []
    page.on("request", listener := lambda request: asked.append(request.url))
    visit(page, server.first)
    assert plays_to_the_second_line(page)
    page.remove_listener("request", listener)
    assert all(url.startswith((server.url, "data:")) for url in asked)
    server.stop()
    expect(page.locator("#player-note")).to_contain_text("which has stopped")
    expect(page.get_by_role("button", name="Pick the file")).to_be_visible()
    expect(page.locator("#trouble")).to_contain_text("All your edits are saved")
