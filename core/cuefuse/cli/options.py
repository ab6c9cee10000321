"""The options that commands share. Each is declared once, as a field of `Shared`."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import cuefuse
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import read_text
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.plugin.registry import Registry

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Media files, transcripts, or folders of them.")]
Data = Annotated[list[Path], Argument(metavar="DATA...", help="Labelled recordings, folders of them, or tables.")]
Output = Annotated[Path | None, Option("--output", "-o", help="The file to write.")]
OutputOrFolder = Annotated[Path | None, Option("--output", "-o", help="The file to write, or a folder for several.")]
Fast = Annotated[bool, Option("--fast", help="Transcribe only where cheap cues suggest a boundary.")]

MODEL = ("pipeline", "model", "set", "vocabulary")
FORMAT = ("format", "format_option", "overwrite")
READING = ("encoding", "sound_track", "channel")
LLM = ("llm", "llm_url")
FILTERS = ("aired_from", "aired_to", "channels", "programmes", "labels")
RUNNING = ("jobs", "scheduler")
SPLITTING = ("folds", "leave_one_out", "holdout", "tolerance")


def in_panel(panel: str, help: str, *names: str, **details: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, **details)


@dataclass(frozen=True, kw_only=True)
class Shared:
    """What was typed. An option that the command does not take has its default."""

    pipeline: Annotated[str | None, Option("--pipeline", "-p", help="A preset or a pipeline file.")] = None
    model: Annotated[str | None, Option("--model", "-m", help="A model file.")] = None
    format: Annotated[
        str | None, Option("--format", "-f", help="csv, json, vtt, youtube, ... (see `cuefuse plugins`).")
    ] = None
    format_option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A setting of the format, as in shortest=60 for youtube.")
    ] = None
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a file that is not this command's own unedited result.")
    ] = False
    aired_from: Annotated[
        str | None, in_panel("Filters", "Aired no earlier: 2016, 2016-01-31, ...", "--from", metavar="DATE")
    ] = None
    aired_to: Annotated[str | None, in_panel("Filters", "Aired no later.", "--to", metavar="DATE")] = None
    channels: Annotated[list[str] | None, in_panel("Filters", "Of this channel; * is any text.", "--channel")] = None
    programmes: Annotated[list[str] | None, in_panel("Filters", "Of this programme.", "--programme")] = None
    labels: Annotated[list[str] | None, in_panel("Filters", "With this label, such as story.", "--label")] = None
    folds: Annotated[int | None, in_panel("Splitting", "Folds of whole groups; 5 by default.", metavar="K")] = None
    leave_one_out: Annotated[bool, in_panel("Splitting", "A fold for each group.", "--leave-one-out")] = False
    holdout: Annotated[float | None, in_panel("Splitting", "No folds: score this share.", metavar="SHARE")] = None
    tolerance: Annotated[
        float | None, Option(metavar="S", help="Seconds within which a boundary is found; the pipeline's by default.")
    ] = None
    set: Annotated[
        list[str] | None, in_panel("Setup", "A setting, as in extractors.whisper.model=small.", metavar="PATH=VALUE")
    ] = None
    plugin: Annotated[list[Path] | None, in_panel("Setup", "A Python file of plugins.")] = None
    catalogue: Annotated[list[Path] | None, in_panel("Setup", "A catalogue of plugins.", "--registry")] = None
    encoding: Annotated[str | None, in_panel("Reading", "The encoding of text files, if not UTF-8.")] = None
    sound_track: Annotated[int | None, in_panel("Reading", "The sound track to use, from 0.", min=0)] = None
    channel: Annotated[
        Literal["left", "right", "both"] | None, in_panel("Reading", "The channel to use, of a stereo track.")
    ] = None
    vocabulary: Annotated[
        list[str] | None,
        in_panel("Reading", "Names for Whisper to expect, between commas, or a file of them.", metavar="NAMES"),
    ] = None
    name_pattern: Annotated[
        str | None,
        in_panel(
            "Reading", "How paths give the broadcast, as in '{channel}/%Y-%m-%d %H%M {programme}'.", metavar="PATTERN"
        ),
    ] = None
    llm: Annotated[
        str | None, in_panel("Language model", "Send the words to this model, as one more cue.", metavar="MODEL")
    ] = None
    llm_url: Annotated[str | None, in_panel("Language model", "Its OpenAI-compatible server.", metavar="URL")] = None
    jobs: Annotated[
        int | None, in_panel("Running", "Recordings at a time; one a core by default.", "--jobs", "-j", min=1, max=1024)
    ] = None
    scheduler: Annotated[str | None, in_panel("Running", "Run on this Dask cluster.", metavar="ADDRESS")] = None

    @cached_property
    def registry(self) -> Registry:
        if self.plugin or self.catalogue:
            return Registry(plugins=self.plugin or (), catalogues=self.catalogue or ())
        return Registry.installed()

    @property
    def setup(self) -> dict[str, Any]:
        """The keywords with which any pipeline or model is loaded."""
        from cuefuse.config.layers import with_vocabulary

        overrides = assignments(self.set, "--set", "extractors.whisper.model=small")
        return {"overrides": with_vocabulary(overrides, self.names), "registry": self.registry}

    @property
    def names(self) -> list[str]:
        """Those of --vocabulary. What looks like a file's name is one, so that a wrong path is an error."""
        return [
            read_text(Path(given), encoding=self.encoding)
            if given.lower().endswith((".txt", ".csv")) or (os.access(given, os.R_OK) and Path(given).is_file())
            else given
            for given in self.vocabulary or ()
        ]

    @property
    def choice(self) -> dict[str, Any]:
        """The keywords that say what to segment with."""
        return {"pipeline": self.pipeline, "model": self.model, **self.setup}

    @property
    def scoring(self) -> dict[str, Any]:
        """The keywords that `evaluate`, `tune` and `compare` have in common."""
        return {name: getattr(self, name) for name in (*SPLITTING, "encoding", "workers")} | self.setup

    @property
    def workers(self) -> "cuefuse.Workers":
        return cuefuse.Workers(jobs=self.jobs, scheduler=self.scheduler)

    def writer(self, output: Path | None, *, is_folder: bool = False) -> "cuefuse.Writer | None":
        """That of -f, or else of the output's name. None stands for a table on the screen."""
        from cuefuse.io.exchange.writing import format_of, writer_for
        from cuefuse.io.outputs import is_stream

        format = self.format
        if output and not format:
            format = "csv" if is_folder or is_stream(output) else format_of(output, registry=self.registry)
        settings = assignments(self.format_option, "--format-option", "shortest=60")
        if settings and not format:
            raise CuefuseError("--format-option needs a format. Name one with -f.")
        return writer_for(format, settings, registry=self.registry) if format else None

    @property
    def reading(self) -> dict[str, Any]:
        """The fields that every recording gets."""
        if bool(self.llm) != bool(self.llm_url):
            raise CuefuseError(
                "give --llm and --llm-url together, as in --llm qwen3 --llm-url http://localhost:11434/v1."
            )
        llm = cuefuse.LanguageModel(self.llm, self.llm_url) if self.llm and self.llm_url else None
        return {"llm": llm} | {name: getattr(self, name) for name in (*READING, "name_pattern")}

    def recordings(self, *inputs: Path, index: bool = False, without: Path | None = None) -> "cuefuse.Dataset":
        return cuefuse.Dataset(*inputs, registry=self.registry, index=index, without=without, **self.reading)

    def recording(self, path: Path) -> "cuefuse.Recording":
        if path.is_dir():
            raise CuefuseError(f"{path}: is a folder. Name one recording in it.")
        return self.recordings(path)[0]


def taking(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these options, with --plugin and --registry. It gets them as its first argument."""
    fields = inspect.signature(Shared).parameters
    taken = [field for name, field in fields.items() if name in (*names, "plugin", "catalogue")]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            command(Shared(**{field.name: given.pop(field.name) for field in taken}), **given)

        _, *own = inspect.signature(command).parameters.values()
        vars(run)["__signature__"] = inspect.Signature([*own, *taken])  # what typer reads the options from
        return run

    return decorate


def seconds(time: str | None, option: str) -> float | None:
    found = cuefuse.times.typed_seconds(time or "")
    if time is not None and found is None:
        raise CuefuseError(f"{option} {time}: is not a time. Write it as 245, 245.5 or 4:05.")
    return found


def assignments(given: list[str] | None, option: str, example: str, *, lists: bool = False) -> dict[str, Any]:
    """Each NAME=VALUE, with the value read as YAML; with `lists`, as values between commas."""
    values = {}
    for assignment in given or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise CuefuseError(f"{option} {assignment}: write it with an equals sign, as in {example}.")
        values[name.strip()] = YamlDocument.parse(f"[{value}]" if lists else value, name=f"{option} {name}").data
    return values
