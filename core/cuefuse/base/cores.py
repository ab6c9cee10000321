"""How many cores this process should keep busy."""

import os
from functools import cache


def available_cores() -> int:
    """OMP_NUM_THREADS where it is set, as it is in local and Dask workers; else every core that the process may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) > 0 else _usable_cores()


@cache
def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
