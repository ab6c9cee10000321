"""Slides in lectures and talks: where they change, and whether the heading does."""
