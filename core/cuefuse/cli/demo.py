"""cuefuse demo"""

import logging
import shutil
from pathlib import Path
from typing import Annotated

from typer import Option

from cuefuse.apps.review.pages import write_review_page
from cuefuse.base.files import replacing
from cuefuse.cli.printing import print_result
from cuefuse.demo import BULLETIN
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)


def demo(
    folder: Annotated[Path, Option("--output", "-o", help="Where to put the bulletin and its page.")] = Path(
        "cuefuse-demo"
    ),
) -> None:
    """Segment the bundled bulletin and write its review page. A copy of it is left to try other commands on."""
    for original in Recording.from_path(BULLETIN).files:
        if not (folder / original.name).exists():  # its labels may have been corrected since the last demo
            with replacing(folder / original.name) as scratch:
                shutil.copyfile(original, scratch)
    recording, page = Recording.from_path(folder / BULLETIN.name), folder / "bulletin.html"
    model = Segmenter().model_for(recording)
    log.info("%s: using the %s preset.", folder / BULLETIN.name, model.name)
    print_result(model.segment(recording))
    write_review_page(recording, page, model=model, labels=False)
    log.info("Open %s to see the evidence, or correct it with: cuefuse review %s", page, folder / BULLETIN.name)
