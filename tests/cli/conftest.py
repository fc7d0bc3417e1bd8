import json

import numpy as np
import pytest
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.prices import clock
from tests.support import SMALL_FLAGS, cycles, random_walk, write_csv


@pytest.fixture
def cli(monkeypatch):
    """Runs a command in this process, and checks its exit code."""
    monkeypatch.delenv("COLUMNS", raising=False)

    def invoke(*args, code=0, **options):
        result = CliRunner().invoke(app, [str(arg) for arg in args], **options)
        assert result.exit_code == code, result.output
        assert "fault in btcwolf" not in result.output
        return result

    invoke.json = lambda *args, **more: json.loads(invoke(*args, "--format", "json", **more).stdout)
    return invoke


@pytest.fixture
def prices(tmp_path):
    return write_csv(tmp_path / "prices.csv", cycles(300))


@pytest.fixture
def study(prices):
    return "--data", prices, *SMALL_FLAGS


@pytest.fixture
def morning_after(monkeypatch, tmp_path):
    """Writes the first rows to one file, and sets the clock to just after the last has closed."""

    def advance(rows, bars=None, name="live.csv"):
        bars = bars or random_walk(rows)
        now = bars.times[rows - 1] + np.timedelta64(25, "h")
        monkeypatch.setattr(clock, "now", lambda: now)
        return "--data", write_csv(tmp_path / name, bars[:rows])

    return advance
