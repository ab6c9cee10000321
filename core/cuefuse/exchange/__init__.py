"""Reads and writes transcripts, labels and results through the format plugins."""
