"""Every built-in plugin, written against the public API only."""
