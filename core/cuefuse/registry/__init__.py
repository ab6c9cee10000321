"""Finds plugins by name and imports them when first used."""
