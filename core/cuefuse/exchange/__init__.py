"""Transcripts, labels and results on their way in from files and out to them, and what their formats share."""

from cuefuse.exchange import headings as headings
from cuefuse.exchange import times as times
