"""The model file: one zip of the filled-in pipeline, plugin versions, and what each plugin learned."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from cuefuse.base import bundle
from cuefuse.base.errors import CuefuseError
from cuefuse.base.version import __version__
from cuefuse.base.yaml_document import MAX_DEPTH, MAX_VALUES
from cuefuse.config.format1.steps import REPLACED_PLUGINS, migrated
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

log = logging.getLogger(__name__)

FORMAT = 2
SUFFIX = ".cuefuse"
MAX_BYTES = 512 * 2**20
MAX_JSON_BYTES = 16 * 2**20


class Fitted(BaseModel, defer_build=True):
    """The parts of a model's state. None stands for a plugin that had nothing to be fitted on."""

    learners: dict[str, dict[str, Any] | None] = {}
    series: dict[str, list[str]] = {}
    fusion: dict[str, Any] = {}
    decoder: dict[str, Any] | None = {}
    titlers: dict[str, dict[str, Any] | None] = {}


class Contents(BaseModel, defer_build=True):
    format: int = FORMAT
    cuefuse: str = __version__
    pipeline: dict[str, Any]
    plugins: dict[str, int]
    trained_on: dict[str, Any]
    state: dict[str, Any]


def versions_of(plugins: Iterable[Plugin]) -> dict[str, int]:
    return dict(sorted({f"{plugin.kind} {plugin.name}": plugin.version for plugin in plugins}.items()))


def pack_model(contents: Contents) -> bytes:
    try:
        data = bundle.pack(dict(contents), compress=True)
        bundle.unpack(data, limit=MAX_BYTES, json_limit=MAX_JSON_BYTES)  # never write what could not be opened
    except (TypeError, bundle.BundleError) as error:
        raise CuefuseError(f"the model cannot be saved: {error}.") from error
    return data


def read_model(path: Path) -> Contents:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            cause = f"larger than the limit of {MAX_BYTES // 2**20} MB" if path.is_file() else "no such model file"
            raise CuefuseError(f"{path}: {cause}.")
        stored = bundle.unpack(path.read_bytes(), limit=MAX_BYTES, json_limit=MAX_JSON_BYTES)
        if isinstance(format := stored.get("format"), int) and format > FORMAT:
            raise CuefuseError(f"{path}: is of format {format}, and this version reads {FORMAT}. Upgrade cuefuse.")
        contents = Contents.model_validate(stored)
        Fitted.model_validate(contents.state)
    except OSError as error:
        raise CuefuseError(f"{path}: cannot be read: {error.strerror}.") from error
    except bundle.BundleError as error:
        raise CuefuseError(f"{path}: cannot be opened as a model: {error}.") from error
    except ValidationError as error:
        part = ".".join(map(str, error.errors()[0]["loc"]))
        raise CuefuseError(f"{path}: cannot be opened as a model: its {part} is missing or damaged.") from error
    _check_size(contents.pipeline, path)
    if contents.format < FORMAT:
        contents.pipeline, contents.state = migrated(contents.pipeline, contents.state, name=str(path))
        contents.plugins = {name: own for name, own in contents.plugins.items() if name not in REPLACED_PLUGINS}
    return contents


def _check_size(pipeline: dict[str, Any], path: Path) -> None:
    """The limits of a pipeline file hold inside a model too, and no array may stand for a setting."""
    level: list[Any] = [pipeline]
    count = 0
    for _ in range(MAX_DEPTH):
        if not all(isinstance(value, dict | list | str | int | float | None) for value in level):
            break
        containers = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [item for container in containers for item in container]
        if (count := count + len(level)) > MAX_VALUES:
            break
    if level:
        raise CuefuseError(
            f"{path}: its pipeline is past the limit of {MAX_VALUES:,} plain values or {MAX_DEPTH} levels."
        )


def require_installed(stored: Iterable[str], registry: Registry, path: Path) -> None:
    """`stored` names a model's plugins, each after its kind."""
    plugins = (plugin.partition(" ") for plugin in stored)
    if missing := [f"the {kind} {name!r}" for kind, _, name in plugins if not registry.named(name, kind=kind)]:
        broken = "".join(f" The plugins of {package} did not load: {why}" for package, why in registry.broken.items())
        raise CuefuseError(
            f"{path}: needs a plugin that is not installed: {', '.join(missing)}. Install its package, or name its "
            f"file with --plugin.{broken}"
        )


def check_versions(stored: dict[str, int], installed: dict[str, int], path: Path) -> None:
    for plugin, version in installed.items():
        if stored.get(plugin, version) > version:
            raise CuefuseError(f"{path}: was made with a newer version of the {plugin}. Upgrade its package.")
        if stored.get(plugin, version) < version:
            log.warning("%s: the %s has changed since this model was trained, so results may differ.", path, plugin)
