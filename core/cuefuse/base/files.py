"""Reads text, and writes a file whole or not at all."""

import codecs
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import webencodings

from cuefuse.base.errors import CuefuseError

MAX_TEXT_BYTES = 64 * 2**20


class LineError(CuefuseError):
    """A fault at one line of a file. Whoever opened the file adds its name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


@contextmanager
def naming(path: str | os.PathLike[str] | None) -> Iterator[None]:
    """Put the file's name before the message of any CuefuseError from the block."""
    try:
        yield
    except CuefuseError as error:
        if path is None:
            raise
        raise CuefuseError(f"{path}{',' if isinstance(error, LineError) else ':'} {error}") from error


def read_opening(path: Path, count: int) -> str:
    """Enough of a file to tell its format by, even in an encoding that `read_text` must be told."""
    return _with_plain_line_ends(webencodings.decode(_read_bytes(path, count), "utf-8")[0])


def read_text(path: Path, *, encoding: str | None = None, limit: int = MAX_TEXT_BYTES) -> str:
    """The file's text with "\\n" line ends. A byte-order mark decides the encoding; without one it is UTF-8."""
    data = read_bytes(path, limit=limit)
    with naming(path):
        return decoded(data, encoding)


def read_bytes(path: Path, *, limit: int = MAX_TEXT_BYTES) -> bytes:
    data = _read_bytes(path, limit + 1)
    if len(data) > limit:
        raise CuefuseError(f"{path}: larger than the limit of {limit // 2**20} MB for this kind of file.")
    return data


def decoded(data: bytes, encoding: str | None) -> str:
    try:
        text: str = webencodings.decode(data, _encoding(encoding or "utf-8"), errors="strict")[0]
    except UnicodeError as error:
        raise CuefuseError(
            f"not {encoding or 'UTF-8'} text. Name its encoding, as in --encoding windows-1252."
        ) from error
    return _with_plain_line_ends(text)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(name: str) -> Any:
    try:
        "a".encode(name)  # refuses codecs that are not for text, too
    except (LookupError, ValueError) as error:
        raise CuefuseError(f"unknown encoding {name!r}. Common ones are windows-1252, utf-16 and gb18030.") from error
    return webencodings.Encoding(name, codecs.lookup(name))


def _read_bytes(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise CuefuseError(f"{path}: cannot be read: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden scratch path with the same suffix, which takes the place of `path` once the block succeeds."""
    scratch = path.with_name(f".cuefuse-{os.getpid()}-{secrets.token_hex(4)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise CuefuseError(
            f"{path}: cannot be written: {error.strerror or error}. Free some space or choose another place."
        ) from error


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, with the line ends as given."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
