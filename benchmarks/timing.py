"""Times calls and whole processes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    """Its result, its seconds, and its CPU seconds."""
    started, cpu_started = time.perf_counter(), time.process_time()
    result = job(*arguments)
    return result, time.perf_counter() - started, time.process_time() - cpu_started


def python(*arguments: object, cache: str | os.PathLike[str] | None = None) -> Run:
    return process_of(sys.executable, *arguments, cache=cache)


def process_of(*arguments: object, cache: str | os.PathLike[str] | None = None) -> Run:
    """Run a program, with an empty track cache unless one is given. Memory is the peak."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        environment = os.environ | {"CUEFUSE_CACHE": str(cache or empty)}
        command = list(map(str, arguments))
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
        return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def command(*arguments: object, cache: str | os.PathLike[str] | None = None) -> Run:
    return python("-m", "cuefuse", *arguments, cache=cache)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as it comes."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)


def print_chosen_tables(tables: Mapping[str, Callable[[Path], Iterator[Sequence[object]]]], description: str) -> None:
    """The command `DATA [TABLE ...]`. Each table's first row is its header."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(tables)}; all by default")
    arguments = parser.parse_args()
    for name in arguments.tables or tables:
        rows = tables[name](arguments.data)
        print(f"\n{name}\n")
        print_table(list(map(str, next(rows))), rows)
