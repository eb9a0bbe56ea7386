"""These tests use the module as it is installed, each in an empty folder."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLYLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PLYLAB_PYTHON", raising=False)
