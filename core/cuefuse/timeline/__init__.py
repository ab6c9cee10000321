"""What lies on a recording's clock: tracks, segments and scores."""

from cuefuse.timeline import headings as headings
from cuefuse.timeline import intervals as intervals  # the package must hold it for `cuefuse.intervals` to resolve
