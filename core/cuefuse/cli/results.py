"""Sends each recording's result where the user asked: a table, standard output, a file or a folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.cli.options import Shared
from cuefuse.cli.printing import print_result
from cuefuse.cli.protecting import files_read
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.exchange.writing import render
from cuefuse.io.outputs import Outputs, is_result_of, is_stream
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.extractor import Extractor
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track


class ResultOutput:
    """Made before any work, so that a wrong format or place is refused at once."""

    def __init__(
        self,
        shared: Shared,
        command: str,
        inputs: Sequence[Path],
        output: Path | None,
        pipeline: Pipeline,
        extractors: Iterable[Extractor] = (),
    ) -> None:
        # A rerun must find what the first run found, though its result may be named like a transcript or labels.
        earlier = output if output and is_result_of(command, output) else None
        self.recordings, self.output = shared.recordings(*inputs, without=earlier), output
        self.several = len(self.recordings) > 1 or any(path.is_dir() for path in inputs)
        is_bare = output is not None and not (output.suffix or shared.format or is_stream(output))
        self.is_folder = output is not None and (self.several or output.is_dir() or is_bare)
        if self.several and shared.format and not output:
            raise CuefuseError("name a folder for the results of several recordings, with -o.")
        self.writer = shared.writer(output, is_folder=self.is_folder)
        read = files_read(shared, self.recordings, [pipeline], extractors)
        self.outputs = Outputs(command, also_read=read, overwrite=shared.overwrite)
        for recording in self.recordings:
            if path := self._path(recording):
                self.outputs.made_from(recording.path).check(path)

    def _path(self, recording: Recording) -> Path | None:
        if self.output and self.writer and self.is_folder:
            return self.output / f"{recording.id}{self.writer.suffix}"
        return self.output

    def _send(self, recording: Recording, result: Segments | Track) -> None:
        if not self.writer:
            print_result(result, heading=recording.id if self.several else None)
            return
        with recording.named_in_errors():
            text = render(result, self.writer)
        self.outputs.made_from(recording.path).write(self._path(recording), text)

    def deliver(self, outcomes: Iterable[Outcome[Segments] | Outcome[Track]]) -> None:
        """Send results as they come, and list the failures at the end."""
        failures = {}
        for outcome in outcomes:
            try:
                if outcome.error:
                    raise CuefuseError(outcome.error)
                self._send(outcome.recording, outcome.result)
            except CuefuseError as error:
                failures[outcome.recording.id] = str(error)
        if failures:
            raise BatchError(dict(sorted(failures.items())), total=len(self.recordings))
