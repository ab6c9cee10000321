"""Opens the zip files of Word and Excel, which may come from anyone, within limits."""

import io
import json
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import MAX_TEXT_BYTES

if TYPE_CHECKING:
    from zipfile import ZipFile

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
WORKBOOK_SECONDS = 60

_HOURS_AND_MINUTES = re.compile(rb'<(?:\w+:)?xf [^>]{0,200}?numFmtId="20"|formatCode="\[?hh?\]?:mm(?:;@)?"', re.I)


def unzipped(data: bytes, member: str, *, kind: str) -> bytes:
    """One file from a zip. `kind` says what the zip should be, as in "a Word document"."""
    with _opened(data, kind) as archive, archive.open(member) as file:
        return file.read(MAX_TEXT_BYTES)


def worksheet(data: bytes, expect: Collection[str] = ()) -> str:
    """The first visible sheet of an Excel workbook that names an `expect`ed column, or else the first, as CSV."""
    import subprocess

    with _opened(data, "an Excel workbook") as archive:
        has_styles = "xl/styles.xml" in archive.namelist()
    styles = unzipped(data, "xl/styles.xml", kind="an Excel workbook") if has_styles else b""
    # A few bytes can make calamine ask for more memory than there is, and it then aborts. So it gets its own process.
    command = [sys.executable, "-P", str(Path(__file__).with_name("worksheets.py")), str(MAX_TEXT_BYTES)]
    command += ["h:mm"] if _HOURS_AND_MINUTES.search(styles) else []
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise CuefuseError(f"this workbook takes more than the limit of {WORKBOOK_SECONDS} s to read.") from error
    if done.returncode or not done.stdout:
        raise CuefuseError("its sheets are larger than the limit. Save the one that you need as CSV.")
    sheets: list[str] | str = json.loads(done.stdout)
    if isinstance(sheets, str):
        raise CuefuseError(f"not an Excel workbook that can be read: {sheets}.")
    names = "|".join(re.escape(name).replace("_", ".?") for name in expect)
    named = (sheet for sheet in sheets if re.search(rf'(?im)(?:^|,)"?(?:{names})\b', sheet[:10_000]))
    return next(named, sheets[0] if sheets else "")


@contextmanager
def _opened(data: bytes, kind: str) -> "Iterator[ZipFile]":
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    if not data:
        raise CuefuseError("the file is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CuefuseError(f"it has a password, or is in Office's old format. Save it as {kind} without a password.")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if "/media/" not in part.filename]
            if sum(part.file_size for part in parts) > MAX_TEXT_BYTES:
                raise CuefuseError(f"it unpacks to more than the limit of {MAX_TEXT_BYTES // 2**20} MB.")
            if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
                raise ValueError("Office uses no other compression, and others cannot be unpacked within a limit")
            yield archive
    except CuefuseError:
        raise
    except Exception as error:  # zipfile raises many kinds
        raise CuefuseError(f"not {kind}, or a damaged one.") from error
