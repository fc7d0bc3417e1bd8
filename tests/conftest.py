import gc
import os
import socket

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command has it
gc.set_threshold(50_000, 20, 100)  # by default, a quarter of the time goes to the collector

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a store, cache and configuration of its own."""
    monkeypatch.setenv("BTCWOLF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    monkeypatch.setenv("YF_DISABLE_CURL_CFFI", "1")  # curl would get past the guard below
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host in (None, "127.0.0.1", "localhost"), f"a test asked for {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
