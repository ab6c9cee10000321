"""Cues that draw on several modalities."""
