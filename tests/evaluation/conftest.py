import pytest


@pytest.fixture
def ranx(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling takes a minute
    return pytest.importorskip("ranx")
