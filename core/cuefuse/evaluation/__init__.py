"""Measures, splits and comparisons."""
