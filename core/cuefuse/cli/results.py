"""Sends each recording's result where the user asked: a table, standard output, a file or a folder."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.cli.printing import print_result
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.exchange.writing import check_destination, default_suffix, format_of, render, write
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track

FOLDER_FORMAT = "csv"


class Destination:
    """Made before any work, so that a wrong format or place is refused at once."""

    def __init__(
        self,
        inputs: Sequence[Path],
        recordings: Sequence[Recording],
        format: str | None,
        output: Path | None,
        registry: Registry,
    ) -> None:
        self.recordings, self.output, self.registry = recordings, output, registry
        self.several = len(recordings) > 1 or any(path.is_dir() for path in inputs)
        self.is_folder = output is not None and (self.several or output.is_dir() or not (output.suffix or format))
        if self.several and format and not output:
            raise CuefuseError("name a folder for the results of several recordings, with -o.")
        if output and self.is_folder and output.is_file():
            raise CuefuseError(f"{output}: is a file, but the results of several recordings need a folder.")
        if output and not format:
            format = FOLDER_FORMAT if self.is_folder else format_of(output, registry=registry)
        self.format = format
        self.suffix = default_suffix(self.format, registry=registry) if self.format else ""
        read = {file.resolve(): file for recording in recordings for file in recording.files}
        for recording in recordings:
            if path := self._path(recording):
                check_destination(path, inputs=[*recording.files, *filter(None, [read.get(path.resolve())])])

    def _path(self, recording: Recording) -> Path | None:
        return self.output / f"{recording.id}{self.suffix}" if self.output and self.is_folder else self.output

    def _send(self, recording: Recording, result: Segments | Track) -> None:
        if path := self._path(recording):
            write(result, path, format=self.format, registry=self.registry, inputs=recording.files)
        elif self.format:
            with recording.named_in_errors():
                sys.stdout.write(render(result, self.format, registry=self.registry))
        else:
            print_result(result, heading=recording.id if self.several else None)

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
