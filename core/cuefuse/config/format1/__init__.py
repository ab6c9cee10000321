"""Brings pipelines and model files that were stored in format 1 up to date. Only their data is rewritten."""
