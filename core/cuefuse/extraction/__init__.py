"""Runs the extractors that a pipeline reads, and caches their tracks."""
