"""The model that a review session runs, which its user may adapt to what they have checked."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.adaptation import adapt
from cuefuse.model.loading import Loadable
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.segmenter import DEFAULT_PRESET, Segmenter

log = logging.getLogger(__name__)

NAMES = ["adapted", *(f"adapted-{number}" for number in range(2, 100))]


class Models:
    """Takes what a Segmenter does. `adapted` is the file of the adapted model, once there is one."""

    def __init__(
        self, *, pipeline: Loadable | None = None, model: Loadable | None = None, fast: bool = False, **setup: Any
    ) -> None:
        self.segmenter = Segmenter(pipeline=pipeline, model=model, fast=fast, **setup)
        self.adapted: Path | None = None
        self._start, self._fast, self._setup = model or pipeline or DEFAULT_PRESET, fast, setup

    @property
    def name(self) -> str:
        return Path((self.segmenter.model or self.segmenter.pipeline).name).name

    def adapt(self, recordings: Sequence[Recording], folder: Path, outputs: Outputs) -> None:
        """As `train --from` would, and always from the first model, so that nothing is learned twice."""
        path = _free_path(folder, outputs)
        model = adapt(self._start, recordings, workers=Workers(jobs=1), **self._setup)
        outputs.write(path, model.to_bytes())
        log.info("Wrote %s. Name it with -m to use it again.", path)
        segmenter = Segmenter(model=model, fast=self._fast, registry=model.pipeline.registry)
        assert segmenter.model
        segmenter.model.name = path.name
        self.segmenter, self.adapted = segmenter, path


def _free_path(folder: Path, outputs: Outputs) -> Path:
    for name in NAMES:
        with suppress(CuefuseError):
            outputs.check(path := folder / f"{name}{SUFFIX}")
            return path
    raise CuefuseError(f"{folder}: has no free name for the adapted model.")
