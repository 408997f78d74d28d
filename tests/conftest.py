import ipaddress
import os
import sys

# Before NumPy, torch and the hub's client read them.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", HF_HUB_OFFLINE="1")

import pytest
from hypothesis import settings

from pipelines.cli import main
from tests.support.corpus import SAMPLE, Outcome
from tests.support.emulator import Emulator
from tests.support.encoders import write_tiny_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def _loopback_only(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "localhost") and not (host[0] in "1:" and ipaddress.ip_address(host).is_loopback):
        raise RuntimeError(f"a test reached for {host}")


sys.addaudithook(_loopback_only)


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One for all test processes, which so also race to build each graph."""
    base = tmp_path_factory.getbasetemp()
    os.environ["SKE_CACHE"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")


@pytest.fixture
def ske(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in a folder of the test's own."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        code = main(list(map(str, arguments)))
        outcome = Outcome(*capsys.readouterr())
        assert code == status, outcome.err
        return outcome

    return run


@pytest.fixture
def extract(ske):
    """`ske extract` into `out`, with the quick model and one worker unless the test says otherwise."""

    def run(*arguments, status=0):
        return ske("extract", "--output", "out", "--model", "ske-fast", "--workers", "1", *arguments, status=status)

    return run


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory, cache):
    """A finished run on the sample corpus, for tests that only read."""
    folder = tmp_path_factory.mktemp("sample") / "out"
    assert main(["extract", str(SAMPLE), "--output", str(folder), "--model", "ske-fast"]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def bucket(monkeypatch):
    from pipelines import storage

    with Emulator() as emulator:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", emulator.url)
        storage._storage.cache_clear()
        yield emulator
    storage._storage.cache_clear()
