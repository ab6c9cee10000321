"""Helps people write their own: plugin packages, pipeline files, and the schemas that describe both."""
