"""The command line: a thin layer over the Python API.

A name that is reached as `cuefuse.NAME` is imported on first use, so no command waits for what it does not need.
"""
