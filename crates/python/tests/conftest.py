from pathlib import Path

import pytest


@pytest.fixture
def root():
    """The project's folder, for its examples and its docs."""
    return Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def away_from_any_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLIR_SYNTAX_CACHE", str(tmp_path / "cache"))
