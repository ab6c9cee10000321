"""Readers and writers of transcripts, labels and results."""

from cuefuse.plugin.base import Plugin


class Reader(Plugin):
    """Reads labels or a transcript."""

    kind = "reader"


class Writer(Plugin):
    """Writes segments or a track."""

    kind = "writer"
