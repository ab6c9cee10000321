"""cuefuse review"""

import logging
import signal
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated
from urllib.parse import quote

from typer import Option

from cuefuse.apps.review.pages import PageFile, index_page
from cuefuse.apps.review.server import ReviewServer
from cuefuse.apps.review.session import ReviewSession
from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.protecting import files_read
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)

INDEX = "review.html"


@options.taking(*options.MODEL, *options.READING, "overwrite")
def review(
    shared: options.Shared,
    inputs: options.Inputs,
    html: Annotated[Path | None, Option(help="Write a read-only copy here instead; a folder for several.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port on this machine; any free one by default.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    fast: options.Fast = False,
) -> None:
    """Look at a segmentation in the browser and correct it. Edits are saved beside the recording, for `train`."""
    recordings, segmenter = shared.recordings(*inputs), Segmenter(fast=fast, **shared.choice)
    read = files_read(shared, recordings, [segmenter.pipeline])
    outputs = Outputs("review", inputs, also_read=read, overwrite=shared.overwrite)
    if html is None:
        _serve(ReviewSession(recordings, segmenter.model_for), port, browser)
    elif len(recordings) > 1 or html.is_dir():
        _write_pages(recordings, html, segmenter, outputs)
    else:
        PageFile(recordings[0], html, outputs).write(segmenter.model_for(recordings[0]))


def _serve(session: ReviewSession, port: int, browser: bool) -> None:
    with ReviewServer(session, port=port) as server:
        if len(session.recordings) == 1:
            session.page(0)  # the long work, and any error, shows in the terminal
        print(server.url, flush=True)
        log.info("Open that address to review. Edits are saved as you make them; press Ctrl+C when you are done.")
        if browser:
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that playable copies are removed then too
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _write_pages(recordings: Sequence[Recording], folder: Path, segmenter: Segmenter, outputs: Outputs) -> None:
    pages = {f"{r.id}.review.html": PageFile(r, folder / f"{r.id}.review.html", outputs) for r in recordings}
    outputs.check(folder / INDEX)
    entries, failures = [], {}
    for name, page in pages.items():
        try:
            page.write(segmenter.model_for(page.recording), index_url="../" * name.count("/") + INDEX)
            entries.append((page.recording.id, quote(name, errors="surrogateescape"), ""))
        except CuefuseError as error:
            failures[page.recording.id] = str(error)
    outputs.write(folder / INDEX, index_page("Recordings", entries))
    if failures:
        raise BatchError(failures, total=len(recordings))
