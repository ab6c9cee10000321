"""Makes `tests.synthetic` importable even where a dependency installs a `tests` package of its own."""
