"""The pipeline as data: its settings, its layers and their checks."""
