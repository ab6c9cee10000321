"""What the coded pictures tell without being decoded."""

import numpy as np

from cuefuse import Array, Series


def anchor_rows(packets: Series) -> Array:
    """The rows of the I- and P-frames, which have to be decoded in any case."""
    return np.flatnonzero(packets.column("between") == 0)
