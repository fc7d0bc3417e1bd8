import pytest

from tests.support import cycles, write_csv


@pytest.fixture(autouse=True)
def plain_surroundings(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def small(tmp_path):
    """Choices for four real systems that take a moment."""
    data = write_csv(tmp_path / "cycles.csv", cycles(260))
    study = {"window": "64", "modes": "3", "wolves": "4", "iterations": "3"}
    return {"data": str(data), "decomp": "modwt,ewt", "model": "rgp,knn", **study}
