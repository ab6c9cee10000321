# The built-in plugins. Written by scripts/write_catalogue.py.
plugins: []
