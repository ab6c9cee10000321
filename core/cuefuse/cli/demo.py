"""cuefuse demo"""

import logging
import os
import shutil
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.apps.review.pages import PageFile
from cuefuse.base.files import replacing
from cuefuse.cli import options
from cuefuse.cli.printing import print_result
from cuefuse.demo import BULLETIN
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)


@options.taking("overwrite")
def demo(
    shared: options.Shared,
    folder: Annotated[Path, Option("--output", "-o", help="Where to put the bulletin and its page.")] = Path(
        "cuefuse-demo"
    ),
) -> None:
    """Segment the bundled bulletin and write its review page. A copy of it is left to try other commands on."""
    page = folder / "bulletin.html"
    outputs = Outputs("demo", [folder / BULLETIN.name], overwrite=shared.overwrite)
    outputs.check(page)
    for original in Recording.from_path(BULLETIN).files:
        if not os.path.lexists(folder / original.name):  # its labels may have been corrected since the last demo
            with replacing(folder / original.name) as scratch:
                shutil.copyfile(original, scratch)
    recording = shared.recording(folder / BULLETIN.name)
    model = Segmenter(**shared.choice).model_for(recording)
    log.info("%s: using the %s preset.", folder / BULLETIN.name, model.name)
    print_result(model.segment(recording))
    PageFile(recording, page, outputs).write(model, labels=False)
    log.info("Open %s to see the evidence, or correct it with: cuefuse review %s", page, folder / BULLETIN.name)
