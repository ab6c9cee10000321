"""The one rule for writing a user's file: a rerun replaces its own unedited result, and nothing else unasked."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cuefuse.base.digests import key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import replacing
from cuefuse.io import ledger
from cuefuse.io.media.file import Media
from cuefuse.io.media.suffixes import MEDIA_SUFFIXES


class Outputs:
    """The files that one run writes. `check` each before any work, and write it with `write` or `replacing`.

    A run is a rerun of another when `command` and the paths of its `inputs` are the same. `also_read` are the files
    that may differ between the two, such as the model. Neither kind is ever replaced.
    """

    def __init__(
        self, command: str, inputs: Iterable[Path] = (), *, also_read: Iterable[Path] = (), overwrite: bool = False
    ) -> None:
        self.command, self.inputs, self.overwrite = command, list(inputs), overwrite
        self._read = cache(lambda: {_inode(path) for path in (*self.inputs, *also_read)} - {None})

    def made_from(self, *inputs: Path) -> "Outputs":
        """The part of this run that depends on some of its inputs alone, such as one recording of a folder."""
        part = copy(self)
        part.inputs = list(inputs)
        return part

    def check(self, path: Path, *, media: bool = False) -> None:
        """Refuse a place where writing would lose something. `media` says that sound or video will be written."""
        if is_stream(path):
            return
        if not os.path.lexists(path):
            if not (parent := next(filter(os.path.lexists, path.absolute().parents))).is_dir():
                raise CuefuseError(f"{path}: cannot be written, as {parent} is not a folder.")
            return
        if path.is_dir() or (path.exists() and not path.is_file()):
            raise CuefuseError(f"{path}: is {'a folder' if path.is_dir() else 'a device'}. Name a file.")
        if _inode(path) in self._read() or _is_loaded_code(path):
            raise CuefuseError(f"{path}: is an input, and is never written over. Choose another name.")
        if not self.overwrite and self.is_own(path):
            return
        if not media and _is_media(path):
            raise CuefuseError(f"{path}: is sound or video, and is never written over with this. Choose another name.")
        if not self.overwrite:
            raise CuefuseError(
                f"{path}: exists, and is not an unedited result of this command on these inputs. "
                "Choose another name, or replace it with --overwrite (in Python, overwrite=True)."
            )

    def is_own(self, path: Path) -> bool:
        """Whether an earlier run of this command on these inputs wrote the file as it now is."""
        return self._origin() in ledger.origins_of(path)

    @contextmanager
    def replacing(self, path: Path, *, media: bool = False) -> Iterator[Path]:
        """Yield a scratch path, which takes the place of `path` once the block succeeds. A link is written through."""
        if is_stream(path):
            with TemporaryDirectory() as folder:
                yield (scratch := Path(folder, path.name))
                sys.stdout.flush()
                number = _descriptor(path)  # opened again by name, it would have its own position in a file
                with scratch.open("rb") as result, open(number or path, "wb", closefd=not number) as stream:
                    shutil.copyfileobj(result, stream)
            return
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        with replacing(target) as scratch:
            yield scratch
            ledger.record(path, scratch, self._origin())  # first, so that no stopped run leaves an unknown result
            try:
                target.hardlink_to(scratch)  # of two runs that race for a new name, only one gets it
            except OSError:
                self.check(path, media=media)  # again: it may have been edited during the work
                with suppress(OSError):
                    shutil.copymode(target, scratch)

    def write(self, path: Path | None, content: str | bytes) -> None:
        """Text is written as UTF-8, with the line ends as given. With no path, it is printed."""
        if path is None:
            print(content, end="")
            return
        self.check(path)
        with self.replacing(path) as scratch:
            scratch.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)

    def _origin(self) -> ledger.Origin:
        return key_of(self.command), key_of(sorted(set(map(os.path.realpath, self.inputs))))


def save(kind: str, path: str | os.PathLike[str], content: str | bytes, read: Iterable[Path], overwrite: bool) -> None:
    """For an object's `save`."""
    Outputs(f"save {kind}", running_program(), also_read=read, overwrite=overwrite).write(Path(path), content)


def running_program() -> list[Path]:
    """Stands for the inputs of an object that does not know them."""
    return [Path(name) for name in sys.argv[:1]]


def is_result_of(command: str, path: Path) -> bool:
    """Whether this command wrote the file as it now is, from any inputs."""
    return any(origin[0] == key_of(command) for origin in ledger.origins_of(path))


def is_stream(path: Path) -> bool:
    """Such as /dev/null or a pipe, and /dev/stdout even where the shell has sent it to a file."""
    return bool(_descriptor(path)) or path.is_char_device() or path.is_fifo()


def _descriptor(path: Path) -> int | None:
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,4})", path.as_posix())
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(path.as_posix())


def _inode(path: Path) -> tuple[int, int] | None:
    """The same for every link to a file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_loaded_code(path: Path) -> bool:
    """A plugin's file, or a module that it imports."""
    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__"))
    return path.resolve().suffix == ".py" and any(_inode(Path(file)) == _inode(path) for file in files if file)


def _is_media(path: Path) -> bool:
    if not path.is_file():
        return False
    if {path.suffix.lower(), path.resolve().suffix.lower()} & set(MEDIA_SUFFIXES):
        return True
    with suppress(CuefuseError, OSError), path.open("rb") as file:
        if b"\0" in file.read(4096):  # FFmpeg would play plain text as a picture of a terminal
            with Media(path).open() as source:
                return bool(source.sound or source.picture)
    return False
