import subprocess
import sys

import pytest
from playwright.sync_api import expect

import cuefuse
from cuefuse import Text
from tests.synthetic import shot, tone, write_video

GUTTER = 132
SCRIPT = "</script><img src=x onerror=alert(1)>"


def rows(page):
    return page.locator("#segments li")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, path):
    page.wait_for_function("() => document.querySelector('#status').textContent.startsWith('Saved')")
    return cuefuse.read_labels(path.with_name("talk.chapters.csv"))


def place_of(page, time, duration):
    """Where a time is on the timeline, low enough to take hold of a boundary."""
    box = page.locator("#strip").bounding_box()
    return box["x"] + GUTTER + time / duration * (box["width"] - GUTTER), box["y"] + box["height"] - 20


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
    command = [*program, "review", path, "-p", "equal_spacing", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            press(page, *["Delete"] * (rows(page).count() - 1))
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
    page.goto(serve(path).url)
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
    assert [box.is_checked() for box in page.get_by_role("checkbox").all()] == [True, True, False, False, False]
    press(page, "n")
    assert rows(page).evaluate_all("rows => rows.findIndex(row => row.matches('.current'))") >= 2


def test_an_edit_that_could_not_be_saved_is_sent_again(page, serve, show):
    page.goto(serve(show[0]).url)
    page.route("**/labels", lambda route: route.abort(), times=1)
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("Not saved")
    assert [segment.checked for segment in saved(page, show[0])] == [True, False, False, False, False]


def test_unticking_a_segment_keeps_its_edits(page, serve, show):
    page.goto(serve(show[0]).url)
    press(page, "t")
    page.keyboard.type("My title")
    press(page, "Enter", "u")
    first = saved(page, show[0])[0]
    assert (first.title, first.checked) == ("My title", False)


@pytest.fixture
def capture(tmp_path):
    """A broadcast capture, which no browser plays."""
    write_video(tmp_path / "talk.ts", shot(1, 3), codec="mpeg2video", sound=tone(3), sound_codec="mp2")
    (tmp_path / "talk.vtt").write_text(cuefuse.render(Text([0, 1], [1, 3], ["One.", SCRIPT]), "vtt"))
    return tmp_path / "talk.ts"


def plays_to_the_second_line(page):
    expect(page.locator("#stage.picture")).to_be_visible(timeout=30_000)
    press(page, "Space")
    expect(page.locator(".line.current")).to_contain_text(SCRIPT, timeout=30_000)
    return page.locator("video").evaluate("video => video.currentTime") > 0.9


def test_a_capture_plays_from_a_copy_and_nothing_comes_from_elsewhere(page, serve, capture):
    server, asked = serve(capture), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.url)
    assert plays_to_the_second_line(page)
    assert all(url.startswith((server.url, "data:")) for url in asked)


@pytest.mark.parametrize("embedded_bytes", [0, 2**20])
def test_the_read_only_copy_plays_and_cannot_be_edited(page, model, capture, monkeypatch, embedded_bytes):
    monkeypatch.setattr("cuefuse.apps.review.pages.EMBEDDED_BYTES", embedded_bytes)
    path = capture.parent / "shared" / "my page #1.html"
    cuefuse.write_review_page(capture, path, model=model)
    assert len(list(path.parent.iterdir())) == (1 if embedded_bytes else 2)
    page.goto(path.as_uri())
    assert plays_to_the_second_line(page)
    count = rows(page).count()
    press(page, "b")
    expect(rows(page)).to_have_count(count)
    expect(page.get_by_role("button", name="Add")).to_be_hidden()
