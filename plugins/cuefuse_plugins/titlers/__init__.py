"""Name segments."""
