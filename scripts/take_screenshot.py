"""Write docs/review.png: the review page of the bundled bulletin, with its first story checked."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from cuefuse import Dataset
from cuefuse.apps.review.models import Models
from cuefuse.apps.review.server import ReviewServer
from cuefuse.apps.review.session import ReviewSession
from cuefuse.io.outputs import Outputs

ROOT = Path(__file__).parents[1]


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 1060})
        page.goto(url, timeout=0)
        page.wait_for_selector("#stage.picture")
        for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowRight"):
            page.keyboard.press(key)
        page.wait_for_timeout(2000)
        page.screenshot(path=ROOT / "docs" / "review.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name in ("bulletin.mp4", "bulletin.vtt"):
            shutil.copy(ROOT / "core" / "cuefuse" / "demo" / name, folder)
        session = ReviewSession(lambda: Dataset(folder), Models(pipeline="news"), Outputs("review"))
        with ReviewServer(session) as server:
            session.open(0).analyse()
            Thread(target=server.serve_forever, daemon=True).start()
            photograph(f"{server.url}0/")
            server.shutdown()
