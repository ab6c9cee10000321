"""Turn scores into segments."""
