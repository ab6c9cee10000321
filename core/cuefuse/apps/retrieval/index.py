"""The search index: one SQLite file in the track cache, with each recording's segments, words and vectors.

Segments are known by a `part`, which is one view of one recording, and by their number in that recording.
"""

import json
import logging
import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cuefuse.base.arrays import Array, State
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.cache import INDEX_NAME, Cache

log = logging.getLogger(__name__)

T = TypeVar("T")

FORMAT = 1
"""Raise it when the same recordings come to be indexed differently."""
BITS = 20
"""A place in the text is one number: its part, its segment and its word, the last two in so many bits each."""
LOW = 2**BITS - 1
MAKERS_KEPT = 2
"""How many pipelines' or models' segments of one recording are kept at a time."""
WAIT_SECONDS = 120

_SCHEMA = f"""
PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA mmap_size = {2**31 - 2**16};
CREATE TABLE IF NOT EXISTS recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, maker TEXT, stamp TEXT, content TEXT, installation TEXT,
    preset TEXT, count INTEGER, tags TEXT, segments TEXT, UNIQUE (path, maker));
CREATE TABLE IF NOT EXISTS parts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, recording INTEGER REFERENCES recordings ON DELETE CASCADE,
    view TEXT, space TEXT, layout TEXT, data BLOB, UNIQUE (recording, view));
CREATE TABLE IF NOT EXISTS listings (inputs TEXT PRIMARY KEY, stamp TEXT, recordings TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (words, rows UNINDEXED, tokenize = 'porter ascii', columnsize = 0);
CREATE VIRTUAL TABLE IF NOT EXISTS places USING fts5vocab (texts, instance);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (texts, row);
PRAGMA temp_store = MEMORY;
CREATE VIRTUAL TABLE temp.asked USING fts5 (word, tokenize = 'porter ascii');
CREATE VIRTUAL TABLE temp.stems USING fts5vocab (temp, asked, instance);
"""
_DAMAGED = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_AMONG = "IN (SELECT value FROM json_each(?))"


class Origin(NamedTuple):
    """What an entry was made from. `maker` stands for the pipeline or model, and `stamp` for the files.

    `content` is a checksum of files that were too new for their stamps to be trusted. `installation` is given where a
    model found the segments.
    """

    path: str
    maker: str
    stamp: str
    content: str = ""
    installation: str = ""


class IndexedRecording(NamedTuple):
    id: int
    origin: Origin
    preset: str | None
    size: int
    """How many segments it has."""
    tags: str
    """As JSON."""


def path_text(path: Path | str) -> str:
    """A path as SQLite can hold it, whatever its bytes."""
    return os.fsencode(path).decode("latin-1")


class IndexFile:
    """Where the cache cannot be written, a temporary file stands in for as long as this object lives."""

    def __init__(self) -> None:
        root = Cache().root
        with suppress(OSError):
            root.mkdir(parents=True, exist_ok=True)
        self.path = root / f"{INDEX_NAME}-{FORMAT}.sqlite"
        if not os.access(root, os.W_OK) or (self.path.exists() and not os.access(self.path, os.W_OK)):
            log.warning("%s: cannot be written, so the index is not kept. Set CUEFUSE_CACHE to another folder.", root)
            self._folder = TemporaryDirectory()
            self.path = Path(self._folder.name, self.path.name)

    def use(self, job: "Callable[[Index], T]", *, is_new: bool = False) -> T:
        """A damaged index is made again."""
        try:
            with closing(sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)) as connection:
                connection.executescript(_SCHEMA)
                return job(Index(connection))
        except sqlite3.DatabaseError as error:
            if is_new or getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED:
                raise CuefuseError(f"{self.path}: {error}. CUEFUSE_CACHE moves the search index.") from error
        log.warning("%s: this index is damaged, so it is made again.", self.path)
        for file in self.path.parent.glob(f"{self.path.name}*"):
            file.unlink(missing_ok=True)
        return self.use(job, is_new=True)


class Index:
    """Any number of processes may read it while one writes."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._run = connection, connection.execute

    def freeze(self) -> None:
        """From now on, see nothing that others write."""
        self._run("BEGIN")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._run("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def listing(self, inputs: str, stamp: str) -> list[list[Any]] | None:
        """The recordings that were found in some folders, if those have not changed since."""
        query = "SELECT recordings FROM listings WHERE inputs = ? AND stamp = ?"
        return next((json.loads(found) for (found,) in self._run(query, [inputs, stamp]).fetchall()), None)

    def keep_listing(self, inputs: str, stamp: str, recordings: Sequence[Sequence[Any]]) -> None:
        self._run("REPLACE INTO listings VALUES (?, ?, ?)", [inputs, stamp, json.dumps(recordings)])

    def entries(self, paths: Iterable[str]) -> dict[tuple[str, str], IndexedRecording]:
        """By path and maker."""
        columns = "id, path, maker, stamp, content, installation, preset, count, tags"
        rows = self._run(f"SELECT {columns} FROM recordings WHERE path {_AMONG}", [json.dumps(list(paths))])
        return {(row[1], row[2]): IndexedRecording(row[0], Origin(*row[1:6]), *row[6:]) for row in rows}

    def having(self, views: Sequence[str]) -> set[int]:
        """The entries that have all these views."""
        query = f"SELECT recording FROM parts WHERE view {_AMONG} GROUP BY recording HAVING count(*) = ?"
        return {id for (id,) in self._run(query, [json.dumps(views), len(set(views))])}

    def store(self, origin: Origin, summary: State) -> None:
        """Add a summary's views to the entry of the same origin and segments, or else replace that entry."""
        segments = json.dumps(summary["segments"])
        with self._writing():
            known = self.entries([origin.path])
            own = known.pop((origin.path, origin.maker), None)
            others = sorted((entry.id for entry in known.values() if entry.origin.stamp == origin.stamp), reverse=True)
            self._delete({entry.id for entry in known.values()} - set(others[: MAKERS_KEPT - 1]))
            if own and own.origin == origin and _times(self.segments(own.id)) == _times(summary["segments"]):
                id = own.id
                self._run("UPDATE recordings SET segments = ? WHERE id = ?", [segments, id])
            else:
                self._delete([own.id] if own else [])
                row = *origin, summary["preset"], len(summary["segments"]), json.dumps(summary["tags"]), segments
                id = self._run(f"INSERT INTO recordings VALUES (NULL{', ?' * len(row)})", row).lastrowid or 0
            for view, part in summary["views"].items():
                self._add_part(id, view, part)

    def _add_part(self, id: int, view: str, part: State) -> None:
        arrays = {name: array for name, array in part.items() if isinstance(array, np.ndarray)}
        layout = json.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()])
        row = id, view, part["space"], layout, b"".join(array.tobytes() for array in arrays.values())
        added = self._run("INSERT OR IGNORE INTO parts VALUES (NULL, ?, ?, ?, ?, ?)", row)
        for number, (words, rows) in enumerate(part.get("texts", ()) if added.rowcount else ()):
            text = (added.lastrowid or 0) << BITS | number, words, json.dumps(rows)
            self._run("INSERT INTO texts (rowid, words, rows) VALUES (?, ?, ?)", text)

    def _delete(self, ids: Iterable[int]) -> None:
        for id in ids:
            for (part,) in self._run("SELECT id FROM parts WHERE recording = ?", [id]).fetchall():
                self._run("DELETE FROM texts WHERE rowid BETWEEN ? AND ?", [part << BITS, part << BITS | LOW])
            self._run("DELETE FROM recordings WHERE id = ?", [id])

    def forget_missing(self, folder: Path | str = "") -> None:
        """Drop the entries under a folder whose files are gone."""
        bounds = path_text(folder), f"{path_text(folder)}\u0100"
        rows = self._run("SELECT id, path FROM recordings WHERE path BETWEEN ? AND ?", bounds).fetchall()
        if gone := [id for id, path in rows if not os.path.exists(path.encode("latin-1"))]:  # noqa: PTH110
            with self._writing():
                self._delete(gone)

    def segments(self, id: int) -> list[list[Any]]:
        """Rows of start, end, label and title."""
        return list(json.loads(self._run("SELECT segments FROM recordings WHERE id = ?", [id]).fetchone()[0]))

    def parts(self, ids: Sequence[int], view: str) -> list[State]:
        """One view of each entry: its arrays, its `space` and its `id`. Empty if it has none."""
        query = f"SELECT recording, id, space, layout, data FROM parts WHERE view = ? AND recording {_AMONG}"
        rows = self._run(query, [view, json.dumps(ids)])
        found = {entry: {"id": id, "space": space, **_arrays(layout, data)} for entry, id, space, layout, data in rows}
        return [found.get(id, {}) for id in ids]

    def stems(self, words: Sequence[str]) -> dict[str, str]:
        """Each as the index spells it."""
        self._run("DELETE FROM asked")
        self._connection.executemany("INSERT INTO asked (rowid, word) VALUES (?, ?)", enumerate(words))
        return {words[number]: stem for number, stem in self._run("SELECT doc, term FROM stems")}

    def size(self) -> int:
        """How many segments it holds, of all folders."""
        return int(self._run("SELECT total(count) FROM recordings").fetchone()[0])

    def frequency(self, stem: str) -> int:
        return int(self._run("SELECT total(cnt) FROM vocabulary WHERE term = ?", [stem]).fetchone()[0])

    def places(self, stem: str, *, or_longer: bool = False) -> Array:
        """Every place where a word of this stem stands, in order."""
        query = f"SELECT group_concat(doc << {BITS} | min(offset, {LOW})) FROM places WHERE term BETWEEN ? AND ?"
        bounds = stem, stem + chr(sys.maxunicode) * or_longer
        return np.sort(np.fromstring(self._run(query, bounds).fetchone()[0] or "", np.int64, sep=","))

    def holding(self, phrase: Sequence[str]) -> Array:
        """The first place of each text that has these very words, one after another."""
        words = " ".join(phrase)
        query = f"SELECT rowid << {BITS} FROM texts WHERE texts MATCH ? AND instr(' ' || words || ' ', ?)"
        return np.array([place for (place,) in self._run(query, [f'"{words}"', f" {words} "])], np.int64)

    def rows(self, part: int, number: int) -> list[list[Any]]:
        """The start and the text of each row in a segment."""
        found = self._run("SELECT rows FROM texts WHERE rowid = ?", [part << BITS | number]).fetchone()
        return list(json.loads(found[0])) if found else []


def _times(segments: Sequence[Sequence[Any]]) -> list[tuple[float, float]]:
    return [(start, end) for start, end, *_ in segments]


def _arrays(layout: str, data: bytes) -> Mapping[str, Array]:
    arrays, offset = {}, 0
    for name, dtype, shape in json.loads(layout):
        arrays[name] = np.ndarray(shape, dtype, data, offset)
        offset += arrays[name].nbytes
    return arrays
