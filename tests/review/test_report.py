"""`compare`'s report, in a real browser."""

from playwright.sync_api import expect

import cuefuse
from cuefuse.testing import write_shows
from tests.review.driving import scrolls_sideways


def test_the_report_explains_its_rows_and_shows_the_best_curve_in_any_window(page, pipeline_file, tmp_path):
    coarse = cuefuse.Pipeline.load(pipeline_file, overrides={"decoder.durations.shortest": 90})
    pipelines = {"a_long_name_of_a_pipeline_whose_segments_are_too_long_to_be_any_good": coarse, "gaps": pipeline_file}
    comparison = cuefuse.compare(write_shows(tmp_path / "shows", 2), pipelines=pipelines, folds=2)
    comparison.save(path := tmp_path / "report.html")
    page.goto(path.as_uri())
    expect(page.locator("tbody tr").first).to_contain_text("gaps")
    expect(page.locator("tr", has_text="equal_spacing")).to_contain_text("baseline")
    for words in ("Ranked by F1", "except for pk and window_diff", "refitted", "only one number of training"):
        expect(page.locator("body")).to_contain_text(words)
    expect(page.locator("main svg")).to_have_count(2)

    lines = page.locator("[id^=precision-] > path").evaluate_all(
        "paths => paths.map(path => [path.parentNode.id, getComputedStyle(path).strokeDasharray])"
    )
    assert len(lines) > 1 and lines[-1][0] == "precision-1"
    assert len({dashes for _, dashes in lines}) == len(lines)
    for width in (390, 640, 960, 1366):
        page.set_viewport_size({"width": width, "height": 700})
        assert not scrolls_sideways(page)
