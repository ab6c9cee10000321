import shutil
from contextlib import ExitStack
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

import cuefuse
from cuefuse.apps.review.server import ReviewServer
from cuefuse.apps.review.session import ReviewSession
from cuefuse.testing import write_shows

PIPELINE = """\
candidates: {starts: [sentences]}
tolerance: 1
fusion:
  early: {tracks: [caption_gaps], classifier: logistic}
decoder: durations
titlers: []
"""


@pytest.fixture(scope="session")
def pipeline_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("pipeline") / "gaps.yaml"
    path.write_text(PIPELINE)
    return path


@pytest.fixture(scope="session")
def model(pipeline_file, tmp_path_factory):
    return cuefuse.train(write_shows(tmp_path_factory.mktemp("shows")), pipeline=pipeline_file)


@pytest.fixture
def show(tmp_path):
    """An unlabelled transcript, and the segments that it truly has."""
    path = cuefuse.testing.write_show(tmp_path, "talk", seed=9)
    truth = cuefuse.read_labels(tmp_path / "talk.chapters.csv")
    (tmp_path / "talk.chapters.csv").unlink()
    return path, truth


@pytest.fixture
def serve(model):
    with ExitStack() as stack:

        def start(path):
            server = stack.enter_context(ReviewServer(ReviewSession(cuefuse.Dataset(path), lambda recording: model)))
            Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(browser):
    """Fails the test if a script raises, or if the page's policy had to block anything."""
    page, faults = browser.new_page(viewport={"width": 1300, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert not faults
