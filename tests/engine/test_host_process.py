"""A program that uses cuefuse keeps its own allocator and BLAS settings."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

import cuefuse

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


def test_a_small_fit_has_one_blas_thread_and_gives_the_rest_back(monkeypatch):
    def threads():
        return [pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]]

    during, fit = [], LogisticRegression.fit
    monkeypatch.setattr(LogisticRegression, "fit", lambda *given: during.extend(threads()) or fit(*given))
    with threadpool_limits(2):
        before = threads()
        cuefuse.create("logistic").fit(np.eye(4), [0, 1, 0, 1])
        assert (during, threads()) == ([1] * len(before), before)
