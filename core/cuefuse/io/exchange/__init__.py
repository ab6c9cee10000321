"""Transcripts, labels and results on their way in from files and out to them, and what their formats share."""

from cuefuse.io.exchange import times as times
