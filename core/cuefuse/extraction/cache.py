"""The track cache. Entries are written whole and checked when read, so runs can share it and be killed."""

import hashlib
import logging
import os
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_cache_path

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import replacing

log = logging.getLogger(__name__)

Shelf = Literal["tracks", "transcripts", "unfinished", "facts"]
SHELVES: dict[Shelf, str] = {
    "tracks": "dropped when the cache is over its limit, cheapest first",
    "facts": "checksums, lengths and finished results; dropped after the tracks",
    "unfinished": "the finished parts of interrupted work; never dropped unasked",
    "transcripts": "never dropped unasked",
}
DROPPABLE: tuple[Shelf, ...] = ("tracks", "facts")
INDEX_NAME = "index"
"""What the names of the search index's files start with."""
DEFAULT_LIMIT_GB = 10.0
HEADER = struct.Struct("<32sd")  # the checksum of the rest, and the seconds that the entry took to compute
TALLY_UNIT = 4096


class NotCached(BaseException):
    """Raised instead of computing, by a cache that was asked only to look. It passes handlers of errors."""


class Stored(NamedTuple):
    state: State
    digest: str


def _default_root() -> Path:
    return Path(os.environ.get("CUEFUSE_CACHE") or user_cache_path("cuefuse")).expanduser().absolute()


def _default_limit() -> float:
    given = os.environ.get("CUEFUSE_CACHE_GB") or DEFAULT_LIMIT_GB
    try:
        return max(0.0, float(given)) * 1e9
    except ValueError:
        raise CuefuseError(f"CUEFUSE_CACHE_GB is {given!r}. It must be a number of gigabytes.") from None


@cache
def _warn_unwritable(root: Path, cause: str) -> None:
    log.warning("%s: %s. The run goes on, but its work is not kept. Set CUEFUSE_CACHE to another folder.", root, cause)


@dataclass(frozen=True)
class Cache:
    """`limit` is in bytes. With `only_look`, whatever would have to be computed raises NotCached."""

    root: Path = field(default_factory=_default_root)
    limit: float = field(default_factory=_default_limit)
    only_look: bool = False

    def _path(self, shelf: Shelf, key: str) -> Path:
        return self.root / shelf / key[:2] / f"{key}.entry"

    def get(self, shelf: Shelf, key: str) -> Stored | None:
        path = self._path(shelf, key)
        with suppress(OSError):
            data = path.read_bytes()
            digest, body = data[:32], data[HEADER.size :]
            if hashlib.sha256(body).digest() == digest:
                return Stored(bundle.unpack(body), digest.hex())
            if not self.only_look:
                log.warning("%s: this cache entry is damaged, so it is computed again.", path)
        if self.only_look:
            raise NotCached
        return None

    def put(self, shelf: Shelf, key: str, state: State, *, cost: float) -> Stored:
        """Returns the state as `get` would, so that fresh equals cached."""
        body = bundle.pack(state)
        digest = hashlib.sha256(body).digest()
        try:
            with replacing(self._path(shelf, key)) as scratch:
                scratch.write_bytes(HEADER.pack(digest, cost) + body)
            self._count(len(body))
        except (CuefuseError, OSError) as error:
            cause = getattr(error.__cause__ or error, "strerror", None)
            _warn_unwritable(self.root, f"the cache cannot be written ({cause})")
        return Stored(bundle.unpack(body), digest.hex())

    def remember(self, shelf: Shelf, key: str, compute: Callable[[], State]) -> State:
        if stored := self.get(shelf, key):
            return stored.state
        began = time.monotonic()
        state = compute()
        return self.put(shelf, key, state, cost=time.monotonic() - began).state

    def forget(self, shelf: Shelf, key: str) -> None:
        with suppress(OSError):
            self._path(shelf, key).unlink()

    def entries(self, shelf: Shelf) -> Iterator[tuple[Path, int]]:
        """Each entry's path and size in bytes."""
        for path in (self.root / shelf).glob(f"??/{'[0-9a-f]' * 40}.entry"):
            with suppress(FileNotFoundError):  # another run dropped it
                yield path, path.stat().st_size

    def index_files(self) -> list[Path]:
        return list(self.root.glob(f"{INDEX_NAME}-[0-9]*.sqlite*"))

    def _count(self, size: int) -> None:
        """Walking the cache is slow, so runs tally what they add, and trim after each twentieth of the limit."""
        tally = self.root / "added"
        with tally.open("ab") as file:
            file.write(b"." * (1 + size // TALLY_UNIT))
            added = file.tell() * TALLY_UNIT
        if added > self.limit / 20:
            tally.unlink(missing_ok=True)
            self.trim()

    def trim(self) -> None:
        """Drop entries until those that may be dropped fit the limit: first what costs least time for its size."""
        shelves = [list(self.entries(shelf)) for shelf in DROPPABLE]
        excess = sum(size for entries in shelves for _, size in entries) - self.limit
        for entries in shelves:
            for path, size in sorted(entries, key=_cost_per_byte) if excess > 0 else ():
                if excess <= 0:
                    return
                path.unlink(missing_ok=True)
                excess -= size

    def clear(self, *, transcripts: bool = False) -> None:
        """Remove the entries and the index, and no other file. Transcripts, even unfinished, need `transcripts`."""
        for path in self.index_files():
            path.unlink(missing_ok=True)
        for shelf in SHELVES if transcripts else DROPPABLE:
            for path, _ in list(self.entries(shelf)):
                path.unlink(missing_ok=True)


def _cost_per_byte(entry: tuple[Path, int]) -> float:
    with suppress(OSError, struct.error), entry[0].open("rb") as file:
        return float(HEADER.unpack(file.read(HEADER.size))[1] / entry[1])
    return 0.0
