"""Finds the source that a plugin runs, without importing any of it, so that an edit refreshes its tracks."""

import inspect
import marshal
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from cuefuse.base.digests import file_stamp, key_of

# Parsing every module would take a good part of a cached run's time.
IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|[\w., ]+)", re.MULTILINE)


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


@cache  # a process goes on running the code that it loaded, whatever is edited meanwhile
def class_key(plugin: type) -> str:
    """Goes by the methods alone for a class with no file, as in a notebook."""
    methods = [f.__code__ for f in vars(plugin).values() if inspect.isfunction(f) and f.__module__ == plugin.__module__]
    # A worker's __main__ is not the script that the class came from, but the methods still name it.
    named = [getattr(sys.modules.get(plugin.__module__), "__file__", None) or ""]
    file = Path([*named, *(method.co_filename for method in methods)][-1])
    if file.is_file():
        return _source_key([file], plugin.__module__)
    return key_of([marshal.dumps(method, 2) for method in methods])


@cache
def module_key(name: str) -> str:
    return _source_key(_files_of(name), name)


def _source_key(files: list[Path], module: str) -> str:
    """These files, the arrays that are named after them, and so on for the modules that they import."""
    for file in files:
        files += [found for found in _imports(file_stamp(file), module.partition(".")[0]) if found not in files]
    return key_of([path.read_bytes() for file in files for path in (file, file.with_suffix(".npz")) if path.is_file()])


@cache
def _imports(stamp: tuple[str, int, int, int], package: str) -> list[Path]:
    """Of installed packages only its own counts, and of the engine only the toolkit."""
    file, found = Path(stamp[0]), list[Path]()
    for dots, module, listed in IMPORT.findall(file.read_text("utf-8", "replace")):
        members = re.findall(r"[\w.]+", listed)
        for name in [module, *(f"{module}.{member}" for member in members)] if dots or module else members:
            top = name.partition(".")[0]
            if dots:
                found += _files_under(file.parents[: len(dots)][-1], name.strip("."))
            elif top not in sys.stdlib_module_names and (top != "cuefuse" or name.startswith("cuefuse.toolkit.")):
                files = _files_of(name) or _files_under(file.parent, name)
                found += [path for path in files if top == package or not is_installed(path)]
    return list(dict.fromkeys(found))


def _files_of(name: str) -> list[Path]:
    with suppress(ImportError, ValueError):
        if spec := find_spec(name.partition(".")[0]):
            places = spec.submodule_search_locations or [spec.origin or ""]
            return [file for place in places for file in _files_under(Path(place).parent, name)]
    return []


def _files_under(folder: Path, name: str) -> list[Path]:
    path = folder.joinpath(*name.split("."))
    return [file for file in (Path(f"{path}.py"), path / "__init__.py") if file.is_file()]
