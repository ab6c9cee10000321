"""cuefuse review"""

import logging
import signal
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Annotated

from typer import Option

from cuefuse.apps.review.models import Models
from cuefuse.apps.review.pages import INDEX, PageFile, write_folder
from cuefuse.apps.review.server import review_server
from cuefuse.apps.review.session import ReviewSession
from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.protecting import files_read
from cuefuse.io.outputs import Outputs

log = logging.getLogger(__name__)


@options.taking(*options.MODEL, *options.READING, *options.LLM, "overwrite")
def review(
    shared: options.Shared,
    inputs: options.Inputs,
    html: Annotated[
        Path | None, Option(help="Write a read-only copy instead: one page if it ends in .html, or else a folder.")
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="The port on this machine; a free one by default.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    fast: options.Fast = False,
) -> None:
    """Look at a segmentation in the browser and correct it. Edits are saved beside the recording, for `train`."""
    recordings, models = shared.recordings(*inputs), Models(fast=fast, **shared.choice)
    read = files_read(shared, recordings, [models.segmenter.pipeline])
    # The name of an adapted model is not the user's choice, so --overwrite does not speak for it.
    outputs = Outputs("review", inputs, also_read=read, overwrite=shared.overwrite and html is not None)
    if html is None:
        session = ReviewSession(lambda: shared.recordings(*inputs), models, outputs)
        _serve(session, port, browser, is_one_file=len(recordings) == 1 and not inputs[0].is_dir())
    elif html.is_dir() or not (html.exists() or html.suffix.lower() in (".html", ".htm")):
        write_folder(recordings, html, models.segmenter, outputs)
        log.info("Open %s, and send on the whole folder.", html / INDEX)
    elif len(recordings) > 1:
        raise CuefuseError(f"{html}: is not a folder, and one page cannot hold {len(recordings)} recordings.")
    else:
        PageFile(recordings[0], html, outputs).write(models.segmenter.model_for(recordings[0]))


def _serve(session: ReviewSession, port: int | None, browser: bool, *, is_one_file: bool) -> None:
    with review_server(session, port=port) as (server, index_url):
        if is_one_file:
            session.open(0).analyse()  # the long work, and any error, shows in the terminal
        url = f"{index_url}0/" if is_one_file else index_url
        print(url, flush=True)
        log.info("Open that address to review. Edits are saved as you make them; press Ctrl+C when you are done.")
        if browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that playable copies are removed then too
        server.serve_forever()  # until Ctrl+C
