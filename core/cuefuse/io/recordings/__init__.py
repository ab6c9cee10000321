"""Finds recordings on disk: which files belong together, and what their labels say."""
