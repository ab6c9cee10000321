"""Settings that speed up a whole process. Only cuefuse's own command and workers get them, never a host program."""

import ctypes
import os
import platform
import sys

ENVIRONMENT = {"OPENBLAS_THREAD_TIMEOUT": os.environ.get("OPENBLAS_THREAD_TIMEOUT", "4")}
"""Read when numpy loads. Idle BLAS threads would otherwise spin, and take cores from decoding and Whisper."""

_IS_GLIBC = platform.libc_ver()[0] == "glibc"
_is_ours = False


def own_process() -> None:
    global _is_ours
    _is_ours = True
    os.environ.update(ENVIRONMENT)
    sys.setswitchinterval(0.0005)  # a decoder needs the interpreter for an instant after each packet


def _tune_allocator(*, kept: int, mapped_from: int, arenas: int = 0) -> None:
    """glibc keeps up to `kept` freed bytes, and gives back at once any block of `mapped_from` bytes."""
    if _is_ours and _IS_GLIBC:
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        for parameter, value in ((trim_threshold, kept), (mmap_threshold, mapped_from), (arena_max, arenas)):
            ctypes.CDLL(None).mallopt(parameter, value)


def keep_freed_memory() -> None:
    """Whisper's encoder frees 72 MB in each layer. glibc would hand it back and fault it in again: 40% of its time."""
    _tune_allocator(kept=2**28, mapped_from=2**28, arenas=1)


def free_large_blocks_at_once() -> None:
    """Opening a long MP4 leaves as much again as its index behind, which glibc would keep for that thread alone."""
    _tune_allocator(kept=2**24, mapped_from=2**22)


def return_freed_memory() -> None:
    """It changes no setting, so a host program gets it too."""
    if _IS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
