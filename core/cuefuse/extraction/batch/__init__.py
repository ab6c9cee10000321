"""Runs the same work over many recordings: on local cores, or on a Dask cluster."""
