"""What a file's name says of its role."""

from contextlib import suppress
from pathlib import Path

from cuefuse.base.errors import PluginError
from cuefuse.plugin.registry import Registry

LABELS_MARK = "chapters"
RESULT_MARK = "segments"

_TO_TEXT = "which is not read. Save it as .docx or .txt"
_TO_TABLE = "which is not read. Save it as .xlsx or .csv"
_PICTURES = "subtitles as pictures, which are not read. Turn them into .srt with an OCR tool"
DOCUMENTS = {
    ".pdf": f"a PDF document, {_TO_TEXT}",
    ".doc": f"a document in Word's old format, {_TO_TEXT}",
    ".rtf": f"a rich-text document, {_TO_TEXT}",
    ".odt": f"an OpenDocument text, {_TO_TEXT}",
    ".pages": f"a Pages document, {_TO_TEXT}",
    ".xls": f"a workbook in Excel's old format, {_TO_TABLE}",
    ".ods": f"an OpenDocument spreadsheet, {_TO_TABLE}",
    ".numbers": f"a Numbers spreadsheet, {_TO_TABLE}",
    ".sup": _PICTURES,
    ".idx": _PICTURES,
    ".zip": "a zip archive. Unpack it first",
}
"""Files that people bring and that no built-in reader takes: what each is, and what to do."""


def is_labels_name(path: Path) -> bool:
    """`talk.chapters.csv`, in any format."""
    return LABELS_MARK in path.name.lower().split(".")[1:-1][-2:]


def is_result_name(path: Path, registry: Registry | None = None) -> bool:
    """`talk.segments.vtt` or `talk.youtube.txt`: a result under its default name, with a suffix that others use too."""
    mark = Path(path.stem).suffix.lower()[1:]
    if mark in (RESULT_MARK, ""):
        return bool(mark)
    with suppress(PluginError):
        writer = (registry or Registry.installed()).find(mark, kind="writer").load()
        return path.name.lower().endswith(getattr(writer, "suffix", "").lower())
    return False
