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

from cuefuse.apps.review.pages import index_page, write_review_page
from cuefuse.apps.review.server import ReviewServer
from cuefuse.apps.review.session import ReviewSession
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import write_text
from cuefuse.cli import options
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.recordings.dataset import Dataset
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)

INDEX = "review.html"


def review(
    inputs: options.Inputs,
    pipeline: options.PipelineName = None,
    model: options.ModelPath = None,
    html: Annotated[Path | None, Option(help="Write a read-only copy here instead; a folder for several.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="The port on this machine; any free one by default.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
    fast: options.Fast = False,
    settings: options.Overrides = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
    sound_track: options.SoundTrack = None,
) -> None:
    """Look at a segmentation in the browser and correct it. Edits are saved beside the recording, for `train`."""
    plugins = options.registry_of(plugin, registry)
    recordings = Dataset(*inputs, encoding=encoding, sound_track=sound_track, registry=plugins, index=False)
    overrides = options.overrides_of(settings)
    segmenter = Segmenter(pipeline=pipeline, model=model, fast=fast, overrides=overrides, registry=plugins)
    if html is None:
        _serve(ReviewSession(recordings, segmenter.model_for), port, browser)
    elif len(recordings) > 1 or html.is_dir():
        _write_pages(recordings, html, segmenter)
    else:
        write_review_page(recordings[0], html, model=segmenter.model_for(recordings[0]))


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


def _write_pages(recordings: Sequence[Recording], folder: Path, segmenter: Segmenter) -> None:
    entries, failures = [], {}
    for recording in recordings:
        name = f"{recording.id}.review.html"
        try:
            index_url = "../" * name.count("/") + INDEX
            write_review_page(recording, folder / name, model=segmenter.model_for(recording), index_url=index_url)
            entries.append((recording.id, quote(name, errors="surrogateescape"), ""))
        except CuefuseError as error:
            failures[recording.id] = str(error)
    write_text(folder / INDEX, index_page("Recordings", entries))
    if failures:
        raise BatchError(failures, total=len(recordings))
