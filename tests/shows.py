from cuefuse.testing import write_show, write_shows  # noqa: F401
