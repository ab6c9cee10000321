"""Finds segments again across many recordings: by words, by example, and in groups of the same story."""
