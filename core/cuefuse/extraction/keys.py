"""What a cached result depends on: the content of files, and the code, settings and weights of plugins."""

import hashlib
import importlib
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.weights import PINNED
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.plugin_code import class_key, is_installed, module_key
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.entry import BUILT_IN, Entry
from cuefuse.plugin.registry import Registry

SETTLED_SECONDS = 2.0
"""The coarsest clock of a file system: a file written this recently could change again and keep its time."""
SMALL_BYTES = 2**20
BLOCK_BYTES = 2**22
"""With the small blocks of `hashlib.file_digest`, a thread mostly waits for the interpreter."""


def file_digest(path: Path, cache: Cache, meanwhile: Callable[[], object] = lambda: None) -> str:
    """A checksum of the content. A large file is read again only when its size or times have changed.

    `meanwhile` is work that a new file will need, and runs beside the reading. Its errors are left to whoever needs it.
    """

    def read() -> dict[str, str]:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                digest.update(block)
        return {"sha256": digest.hexdigest()}

    def read_anew() -> dict[str, str]:
        with ThreadPoolExecutor(1) as pool:
            reading = pool.submit(read)
            with suppress(CuefuseError):
                meanwhile()
            return reading.result()

    try:
        stat = path.stat()
        if stat.st_size < SMALL_BYTES or abs(time.time() - stat.st_ctime) < SETTLED_SECONDS:
            return read()["sha256"]
        return str(cache.remember("facts", key_of("file", *file_stamp(path.resolve())), read_anew)["sha256"])
    except OSError as error:
        raise CuefuseError(f"{path}: cannot be read: {error.strerror}.") from error


def code_key(entry: Entry) -> str:
    """Changes when the plugin's source is edited. A built-in plugin is not imported for it."""
    try:
        return module_key(entry.target.partition(":")[0]) if entry.package == BUILT_IN else class_key(entry.load())
    except PluginError:  # it is reported where it is used
        return "broken"


def plugin_key(plugin: Plugin, registry: Registry, cache: Cache) -> str:
    """Outside a checkout a precious built-in leaves its code out, so that an upgrade keeps the transcripts."""

    def weights(name: str) -> object:
        if not (folder := Path(name)).is_absolute():
            return name, PINNED.get(name)
        if folder.is_file():  # an ONNX file may keep its weights in others, whose names begin with its own
            parts = (path for path in folder.parent.iterdir() if path.name.startswith(folder.name) and path.is_file())
            return {path.name: file_digest(path, cache) for path in sorted(parts) if not path.is_symlink()}
        # Hidden files are the records of Git or of the hub's client.
        files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
        return {str(file): file_digest(folder / file, cache) for file in files if "/." not in f"/{file.as_posix()}"}

    settings = plugin.model_dump(mode="json", context={"registry": registry, "weights": weights})
    is_spared = getattr(plugin, "precious", False) and registry.is_built_in(plugin) and is_installed(Path(__file__))
    return key_of(plugin.kind, plugin.name, plugin.version, settings, None if is_spared else class_key(type(plugin)))


def installation_key(registry: Registry) -> str:
    """Changes with any file of the engine, of the built-in plugins or of the presets, and with any other plugin."""
    built_in = next(entry for entry in registry.entries if entry.package == BUILT_IN).target.partition(".")[0]
    folders = {Path(__file__).parents[1], Path(importlib.import_module(built_in).__path__[0])}
    files = {path for folder in folders for path in folder.rglob("*.*") if "__pycache__" not in path.parts}
    files |= {path for folder in {path.parent for path in registry.presets.values()} for path in folder.glob("*.*")}
    others = [code_key(entry) for entry in registry.entries if entry.package != BUILT_IN]
    return key_of([file_stamp(path) for path in sorted(files) if path.is_file()], others)
