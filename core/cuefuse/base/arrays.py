"""Type aliases for arrays, and for what plugins store."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]

State: TypeAlias = dict[str, Any]
"""What a plugin learned: dicts and lists, nested freely, of JSON values and numeric arrays."""
