"""What a cached result depends on: the content of files, and the code and settings of plugins."""

import hashlib
import importlib
import inspect
import marshal
import sys
import time
from pathlib import Path

from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.extraction.cache import Cache, key_of
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.entry import BUILT_IN, Entry
from cuefuse.plugin.registry import Registry

SETTLED_SECONDS = 2.0
"""The coarsest clock of a file system: a file written this recently could change again and keep its time."""
SMALL_BYTES = 2**20


def file_digest(path: Path, cache: Cache) -> str:
    """A checksum of the content. A large file is read again only when its size or times have changed."""

    def read() -> dict[str, str]:
        with path.open("rb") as file:
            return {"sha256": hashlib.file_digest(file, "sha256").hexdigest()}

    try:
        stat = path.stat()
        if stat.st_size < SMALL_BYTES or abs(time.time() - stat.st_ctime) < SETTLED_SECONDS:
            return read()["sha256"]
        key = key_of("file", str(path.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return str(cache.remember("facts", key, read)["sha256"])
    except OSError as error:
        raise CuefuseError(f"{path}: cannot be read: {error.strerror}.") from error


def code_digest(entry: Entry) -> str:
    """Changes when the plugin's file is edited or, for a class from a notebook, when its methods are."""
    try:
        plugin = entry.load()
    except PluginError:  # it is reported where it is used
        return "broken"
    file = getattr(sys.modules.get(plugin.__module__), "__file__", None)
    if file and Path(file).is_file():
        return hashlib.sha256(Path(file).read_bytes()).hexdigest()
    methods = [value for value in vars(plugin).values() if inspect.isfunction(value)]
    return hashlib.sha256(b"".join(marshal.dumps(method.__code__, 2) for method in methods)).hexdigest()


def plugin_identity(plugin: Plugin, registry: Registry) -> list[object]:
    """Built-in plugins go by their version alone, so that an upgrade does not throw transcripts away."""
    settings = plugin.model_dump(mode="json", context={"registry": registry})
    code = None if registry.is_built_in(plugin) else code_digest(Entry.of(type(plugin)))
    return [plugin.kind, plugin.name, plugin.version, settings, code]


def installation_key(registry: Registry) -> str:
    """Changes with any file of the engine, of the built-in plugins or of the presets, and with any other plugin."""
    built_in = next(entry for entry in registry.entries if entry.package == BUILT_IN).target.partition(".")[0]
    folders = {Path(__file__).parents[1], Path(importlib.import_module(built_in).__path__[0])}
    files = {path for folder in folders for path in folder.rglob("*.py")}
    files |= {path for folder in {path.parent for path in registry.presets.values()} for path in folder.glob("*.*")}
    others = [code_digest(entry) for entry in registry.entries if entry.package != BUILT_IN]
    return key_of([(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in sorted(files)], others)
