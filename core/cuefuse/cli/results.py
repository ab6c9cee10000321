"""Sends each recording's result where the user asked: a table, standard output, a file or a folder."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cuefuse.base.errors import CuefuseError
from cuefuse.cli.options import Shared
from cuefuse.cli.printing import print_result
from cuefuse.cli.protecting import files_read
from cuefuse.extraction.batch.outcome import Outcome, Work
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.exchange.writing import render
from cuefuse.io.outputs import Outputs, is_result_of, is_stream
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.formats import Writer
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track

Finding = Work[Segments] | Work[Track]


class Result(NamedTuple):
    """`content` is the text of the file, or else what is to be shown as a table."""

    content: str | Segments | Track
    meta: Mapping[str, Any]


def _result(find: Finding, writer: Writer | None, recording: Recording, cache: Cache) -> Result:
    """Written out in the worker, since a story's record may cost more than finding the story did."""
    found = find(recording, cache)
    if writer:
        return Result(render(found, writer), found.meta)
    return Result(Segments(found) if isinstance(found, Segments) else found, found.meta)


class ResultOutput:
    """Made before any work, so that a wrong format or place is refused at once.

    Where the `recordings` are given, they are some of those in the folders of `inputs`, and a result that may not be
    replaced stops no other.
    """

    def __init__(
        self,
        shared: Shared,
        command: str,
        inputs: Sequence[Path],
        output: Path | None,
        pipeline: Pipeline,
        extractors: Sequence[Extractor] = (),
        recordings: Sequence[Recording] | None = None,
    ) -> None:
        # A rerun must find what the first run found, though its result may be named like a transcript or labels.
        earlier = output if output and is_result_of(command, output) else None
        self.recordings = shared.recordings(*inputs, without=earlier) if recordings is None else recordings
        self.output, self._shared = output, shared
        self.several = len(self.recordings) > 1 or any(path.is_dir() for path in inputs)
        is_bare = output is not None and not (output.suffix or shared.format or is_stream(output))
        self.is_folder = output is not None and (self.several or output.is_dir() or is_bare)
        if self.several and shared.format and not output:
            raise CuefuseError("name a folder for the results of several recordings, with -o.")
        self.writer = shared.writer(output, is_folder=self.is_folder)
        read = files_read(shared, self.recordings, [pipeline], extractors)
        self.outputs = Outputs(command, also_read=read, overwrite=shared.overwrite)
        for recording in self.recordings if recordings is None else ():
            if path := self.path(recording):
                self.outputs.made_from(recording.path).check(path)

    def path(self, recording: Recording) -> Path | None:
        if self.output and self.writer and self.is_folder:
            return self.output / f"{recording.id}{self.writer.suffix}"
        return self.output

    def each(self, find: Finding, workers: Workers) -> Iterator[Outcome[Result]]:
        """Find each recording's result, and send it as it comes."""
        work = partial(_result, find, self.writer)
        for outcome in workers.each(work, self.recordings, registry=self._shared.registry):
            try:
                if not outcome.error:
                    self._send(outcome.recording, outcome.result.content)
            except CuefuseError as error:
                outcome = replace(outcome, error=str(error))
            yield outcome

    def deliver(self, find: Finding, on_sent: Callable[[Outcome[Result]], None] = lambda outcome: None) -> None:
        """Send all the results, and list the failures at the end."""
        failures = {}
        for outcome in self.each(find, self._shared.workers):
            if outcome.error:
                failures[outcome.recording.id] = outcome.error
            else:
                on_sent(outcome)
        if failures:
            raise BatchError(dict(sorted(failures.items())), total=len(self.recordings))

    def _send(self, recording: Recording, content: str | Segments | Track) -> None:
        if isinstance(content, str):
            self.outputs.made_from(recording.path).write(self.path(recording), content)
        else:
            print_result(content, heading=recording.id if self.several else None)
