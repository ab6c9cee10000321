"""Writes copies of a recording: with chapters, a story at a time, or without commercials."""
