"""These tests use the module as it is installed, each in an empty folder."""

import signal
from pathlib import Path

import pytest

# A shell starts a background job with Ctrl-C ignored, and then the tests that press it never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLYLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PLYLAB_PYTHON", raising=False)
