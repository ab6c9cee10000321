"""Runs one command. Only that command's module is imported, so the program starts quickly."""

import gc
import importlib
import logging
import os
import sys
from collections.abc import Sequence

import typer

from cuefuse.base.errors import CuefuseError, debugging
from cuefuse.base.progress import progress_bars
from cuefuse.base.version import __version__
from cuefuse.toolkit.process import own_process

COMMANDS = {
    "Segment": {
        "demo": "Segment the bundled bulletin, print it, and write its review page.",
        "segment": "Split recordings into titled stories and commercials.",
        "extract": "Write one track of a recording, such as shots, speech or words.",
        "review": "Look at a segmentation in the browser, and correct it.",
        "explain": "Say what a model has learned, or why there is a boundary at a time.",
    },
    "Learn": {
        "train": "Fit a pipeline on labelled recordings or tables.",
        "evaluate": "Score a model, or cross-validate a pipeline.",
        "tune": "Search a pipeline's settings on validation folds.",
        "compare": "Score several pipelines, each modality and the baselines.",
        "predict": "Classify the rows of a table.",
    },
    "Deliver and find again": {
        "convert": "Write labels or a transcript in another format.",
        "cut": "Copy media with chapters, in stories, or without commercials.",
        "search": "Find segments by words.",
        "similar": "Find segments like an example.",
        "cluster": "Group the same story across programmes.",
    },
    "Set up": {
        "plugins": "List plugins and presets, or show one's settings.",
        "new-plugin": "Write an installable package with a working plugin.",
        "new-pipeline": "Write a preset out as a pipeline to edit.",
        "schema": "Print the JSON Schema of pipelines, for editors.",
        "cache": "Show or clear the track cache.",
        "download": "Fetch the weights that a pipeline needs, for working offline.",
    },
}
MODULES = {
    **dict.fromkeys(COMMANDS["Learn"], "learning"),
    **dict.fromkeys(("search", "similar", "cluster"), "finding"),
    **dict.fromkeys(("new-plugin", "new-pipeline", "schema"), "authoring"),
}
"""Any other command has a module of its own name."""
INTERRUPTED = 130


def _version(asked: bool) -> None:
    if asked:
        typer.echo(__version__)
        raise typer.Exit


def _top(version: bool = typer.Option(False, "--version", callback=_version, help="Print the version.")) -> None:
    """Split recordings into titled stories and commercials by what is heard, seen and said."""


def application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_top)
    name = arguments[0] if arguments else ""
    if any(name in commands for commands in COMMANDS.values()):
        module = importlib.import_module(f"cuefuse.cli.{MODULES.get(name, name)}")
        app.command(name)(getattr(module, name.replace("-", "_")))
        return app
    for panel, commands in COMMANDS.items():
        for name, summary in commands.items():
            app.command(name, help=summary, rich_help_panel=panel)(lambda: None)
    return app


class _ToStandardError(logging.Handler):
    """Says each thing once, though a file may be read in several passes."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            print(message, file=sys.stderr)  # looked up each time: progress bars replace it


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    handler = _ToStandardError()
    loggers = [logging.getLogger(name) for name in ("cuefuse", "cuefuse_plugins")]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        with progress_bars():
            application(list(arguments))(list(arguments), prog_name="cuefuse")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("Stopped. The same command goes on from the finished work.", file=sys.stderr)
        return int(stop.code or 0)
    except (CuefuseError, OSError) as error:
        if debugging():
            raise
        print(f"error: {error}", file=sys.stderr)
        return 1
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
    return 0


def main() -> None:
    own_process()
    gc.set_threshold(50_000)  # imports make objects and no garbage
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")
    status = run(sys.argv[1:])
    if status == INTERRUPTED:
        sys.stdout.flush()
        os._exit(status)  # without waiting for an extractor that is deep in a library call
    gc.freeze()  # spares the last collection
    sys.exit(status)
