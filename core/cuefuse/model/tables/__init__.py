"""Pipelines that read their features from CSV files, with no media."""
