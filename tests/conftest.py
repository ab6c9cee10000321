import signal
from types import SimpleNamespace

import pytest
from hypothesis import settings

from cuefuse.cli.main import run

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """Tests share one track cache and one record of written files, which are never the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUEFUSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CUEFUSE_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUEFUSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def interruptible():
    """A shell's background job ignores Ctrl-C, and the processes that a test starts would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. The result has `status`, `out` and `err`."""

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return command
