"""For plugin authors: check a plugin against its kind's contract, and make small recordings to try it on."""

from cuefuse.testing.contracts import check_plugin
from cuefuse.testing.recordings import run_extractor
from cuefuse.testing.shows import write_show, write_shows

__all__ = ["check_plugin", "run_extractor", "write_show", "write_shows"]
