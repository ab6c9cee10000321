"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.plugin.registry import Registry

SETUP, READING, RUNNING = "Plugins and settings", "Reading", "Running"

Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Media files, transcripts, or folders of them.")]
Data = Annotated[list[Path], Argument(metavar="DATA...", help="Labelled recordings, folders of them, or tables.")]
PipelineName = Annotated[str | None, Option("--pipeline", "-p", help="A preset or a pipeline file.")]
ModelPath = Annotated[Path | None, Option("--model", "-m", help="A model file.")]
Format = Annotated[str | None, Option("--format", "-f", help="csv, json, vtt, youtube, ... (see `cuefuse plugins`).")]
Output = Annotated[Path | None, Option("--output", "-o", help="The file to write, or a folder for several.")]
Fast = Annotated[bool, Option("--fast", help="Transcribe only where cheap cues suggest a boundary.")]

Overrides = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="PATH=VALUE", help="A setting, as in extractors.whisper.model=small.", rich_help_panel=SETUP
    ),
]
PluginFiles = Annotated[list[Path] | None, Option("--plugin", help="A Python file of plugins.", rich_help_panel=SETUP)]
Catalogues = Annotated[list[Path] | None, Option("--registry", help="A catalogue of plugins.", rich_help_panel=SETUP)]
Encoding = Annotated[str | None, Option(help="The encoding of text files, if not UTF-8.", rich_help_panel=READING)]
SoundTrack = Annotated[int | None, Option(min=0, help="The sound track to use, from 0.", rich_help_panel=READING)]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs", "-j", min=1, max=1024, help="Recordings at a time; one a core by default.", rich_help_panel=RUNNING
    ),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=RUNNING)]


def registry_of(plugin: list[Path] | None, registry: list[Path] | None) -> Registry:
    return Registry(plugins=plugin or (), catalogues=registry or ()) if plugin or registry else Registry.installed()


def overrides_of(settings: list[str] | None) -> dict[str, Any]:
    """Each PATH=VALUE, with the value read as YAML."""
    overrides = {}
    for setting in settings or ():
        path, equals, value = setting.partition("=")
        if not equals:
            raise CuefuseError(f"--set {setting}: write it as PATH=VALUE, as in extractors.whisper.model=small.")
        overrides[path.strip()] = YamlDocument.parse(value, name=f"--set {path}").data
    return overrides
