import shutil
from contextlib import ExitStack
from dataclasses import replace
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

import cuefuse
from cuefuse.apps.review.models import Models
from cuefuse.apps.review.server import review_server
from cuefuse.apps.review.session import ReviewSession
from cuefuse.io.outputs import Outputs
from cuefuse.testing import write_shows
from tests.review.driving import SCRIPT, WINDOW
from tests.synthetic import shot, tone, write_video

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
def doubted(show):
    """The show with unchecked labels. Of its four boundaries, the second is doubtful and the fourth is sure; the
    first and third are missing, so the model suggests them. Gives the path and the true starts.
    """
    path, truth = show
    starts = [segment.start for segment in truth]
    rows = [
        replace(truth[first], end=truth[last].end, confidence=sure, checked=False, notes={"notes": f"note {first}"})
        for first, last, sure in [(0, 1, None), (2, 3, 0.4), (4, 4, 0.9)]
    ]
    path.with_name("talk.chapters.csv").write_text(cuefuse.render(cuefuse.Segments(rows), "csv"))
    return path, starts


@pytest.fixture
def capture(tmp_path):
    """A broadcast capture, which no browser plays."""
    write_video(tmp_path / "talk.ts", shot(1, 3), codec="mpeg2video", sound=tone(3), sound_codec="mp2")
    (tmp_path / "talk.vtt").write_text(cuefuse.render(cuefuse.Text([0, 0.4], [0.4, 3], ["One.", SCRIPT]), "vtt"))
    return tmp_path / "talk.ts"


@pytest.fixture
def serve(model):
    """Starts a server. Its `first` is the address of the first recording, and `stop` ends it."""
    with ExitStack() as stack:

        def start(path, *, model=model, port=0, **reading):
            session = ReviewSession(lambda: cuefuse.Dataset(path, **reading), Models(model=model), Outputs("review"))
            own = stack.enter_context(ExitStack())
            server, url = own.enter_context(review_server(session, port=port))
            Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            own.callback(server.shutdown)
            server.url, server.token, server.first, server.stop = url, url.split("/")[3], f"{url}0/", own.close
            return server

        yield start


@pytest.fixture(scope="package")
def tab():
    """One tab of one Chromium serves all the tests, since each new one costs more than a test does."""
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        tab = playwright.chromium.launch(executable_path=installed, args=["--disable-gpu"]).new_page()
        tab.set_default_timeout(60_000)
        # The pages poll once in a second or two, which no test should sit out.
        tab.add_init_script("const later = setTimeout; setTimeout = (act, delay) => later(act, delay / 5);")
        tab.faults = []
        tab.on("pageerror", lambda error: tab.faults.append(error.stack))
        tab.on("console", lambda message: "Content Security Policy" in message.text and tab.faults.append(message.text))
        yield tab


@pytest.fixture
def page(tab):
    """Fails the test if a script raises, or if the page's policy had to block anything."""
    tab.set_viewport_size(WINDOW)
    tab.faults.clear()
    yield tab
    tab.goto("about:blank")
    assert not tab.faults
