"""What the browser tests do to a page, and read from it."""

from playwright.sync_api import expect

import cuefuse

GUTTER = 132
WINDOW = {"width": 1000, "height": 640}
SCRIPT = "</script><img src=x onerror=alert(1)>"


def visit(page, url):
    page.goto(url)
    expect(rows(page).first).to_be_attached()


def rows(page):
    return page.locator("#segments li")


def ticks(page):
    return page.locator("#segments [type=checkbox]").evaluate_all("boxes => boxes.map(box => box.checked)")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def said(page):
    """What the last action did, without the note on the first backup."""
    return page.inner_text("#said").partition(" The earlier labels")[0]


def playhead(page):
    minutes, seconds = page.inner_text("#clock").split()[0].split(":")
    return 60 * int(minutes) + float(seconds)


def saved(page, path):
    expect(page.locator("#saved")).to_contain_text("Saved to")
    return cuefuse.read_labels(path.with_suffix(".chapters.csv"))


def place_of(page, time, duration):
    """Where a time is on the timeline, low enough to take hold of a boundary."""
    box = page.locator("#strip").bounding_box()
    return box["x"] + GUTTER + time / duration * (box["width"] - GUTTER), box["y"] + box["height"] - 20


def plays_to_the_second_line(page):
    """Of the `capture` fixture."""
    expect(page.locator("#stage.picture")).to_be_visible()
    expect(page.locator("#player-note")).to_be_hidden()
    page.locator("#play").click()
    expect(page.locator(".line.current")).to_contain_text(SCRIPT)
    return page.locator("video").evaluate("video => video.currentTime") > 0.3


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
