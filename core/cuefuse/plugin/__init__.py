"""The contract of each kind of plugin."""
