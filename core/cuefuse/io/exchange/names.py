"""What a file's name says of its role."""

from pathlib import Path

LABELS_MARK = "chapters"
RESULT_MARK = "segments"


def is_labels_name(path: Path) -> bool:
    """`talk.chapters.csv`, in any format."""
    return LABELS_MARK in path.name.lower().split(".")[1:-1][-2:]


def is_result_name(path: Path) -> bool:
    """`talk.segments.vtt`: a result written under its default name, in a format that transcripts use too."""
    return path.stem.lower().endswith(f".{RESULT_MARK}")
