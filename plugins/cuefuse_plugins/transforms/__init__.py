"""Reshape measurements before a classifier."""
