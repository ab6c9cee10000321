"""The pages in windows of ordinary size."""

from playwright.sync_api import expect

from tests.review.driving import press, scrolls_sideways, visit

NAME = "The evening news of a long day_with_no_spaces_in_the_rest_of_its_name"
SIZES = [(390, 740), (640, 800), (960, 700), (1366, 650)]


def test_the_page_and_the_index_fit_from_a_phone_up(page, serve, capture):
    for file in list(capture.parent.iterdir()):
        file.rename(file.with_stem(NAME))
    (capture.parent / "z.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n")
    (capture.parent / "z.chapters.csv").write_text("start,end\n5,1\n")
    server = serve(capture.parent)
    visit(page, server.first)
    expect(page.locator("#stage.picture")).to_be_visible()

    def box(selector):
        return page.locator(selector).first.bounding_box()

    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert not scrolls_sideways(page)
        assert box("h1")["width"] > 150 and box("#player")["height"] > 200
        assert 0 < box("#play")["y"] - box("#player")["y"] - box("#player")["height"] < 30
        assert box("#strip")["y"] + box("#strip")["height"] < height
        page.locator("#segments li").first.scroll_into_view_if_needed()
        assert box("input.label")["width"] >= 80
        page.evaluate("scrollTo(0, 0)")

    folded = box("#player")
    page.get_by_role("button", name="Cues").click()
    expect(page.locator("#lanes")).to_be_visible()
    assert box("#player")["height"] < folded["height"]
    press(page, "c", "f")
    assert box("#player")["height"] == folded["height"] > 300 and box("#player")["width"] > 1.5 * folded["width"]

    page.goto(server.url)
    expect(page.locator(".why")).to_be_visible()
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert not scrolls_sideways(page) and box("li a")["width"] > 150
