"""A program that uses cuefuse keeps its own allocator and BLAS settings."""

import os
import platform
import subprocess
import sys

import pytest

PROBE = """
import ctypes, os, sys, types
calls, before = [], dict(os.environ)
import cuefuse
from cuefuse.cli.main import main
from cuefuse.toolkit import process
process.ctypes = types.SimpleNamespace(CDLL=lambda name: types.SimpleNamespace(mallopt=lambda *a: calls.append(a)))
if sys.argv[1:]:
    assert "numpy" not in sys.modules
    try:
        main()
    except SystemExit:
        pass
process.keep_freed_memory()
print(bool(calls), [name for name in os.environ if name not in before and "TELEMETRY" not in name])
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="mallopt is glibc's")
@pytest.mark.parametrize(
    ("arguments", "changes"), [([], "False []"), (["--version"], "True ['OPENBLAS_THREAD_TIMEOUT']")]
)
def test_only_the_command_tunes_its_process(arguments, changes):
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_THREAD_TIMEOUT"}
    done = subprocess.run([sys.executable, "-c", PROBE, *arguments], env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == changes
