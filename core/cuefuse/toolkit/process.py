"""Settings that speed up a whole process. Only cuefuse's own command and workers get them, never a host program."""

import ctypes
import os
import platform

ENVIRONMENT = {"OPENBLAS_THREAD_TIMEOUT": os.environ.get("OPENBLAS_THREAD_TIMEOUT", "4")}
"""Read when numpy loads. Idle BLAS threads would otherwise spin, and take cores from decoding and Whisper."""

_is_ours = False


def own_process() -> None:
    global _is_ours
    _is_ours = True
    os.environ.update(ENVIRONMENT)


def keep_freed_memory() -> None:
    """Whisper's encoder frees 72 MB in each layer. glibc would hand it back and fault it in again: 40% of its time."""
    if _is_ours and platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for parameter, value in ((trim_threshold, 2**28), (mmap_threshold, 2**28), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(parameter, value)
