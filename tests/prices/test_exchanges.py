"""The bundled atlas, and the cache of what a newer version of the library computes."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from btcwolf.prices.exchanges import library, lookup
from btcwolf.prices.exchanges.atlas import bundled
from tests.prices.markets import closes, days_of

at = np.datetime64


@pytest.fixture
def computed(monkeypatch):
    """The names that a newer library is asked for. It has moved every exchange to UTC."""
    asked = []

    def compute(name):
        asked.append(name)
        return replace(bundled().find(name), zone="UTC")

    monkeypatch.setattr(lookup, "installed_version", lambda: "99")
    monkeypatch.setattr(library, "compute", compute)
    monkeypatch.setattr(lookup, "_computed", lookup._computed.__wrapped__)
    return asked


def test_sessions_around_thanksgiving():
    found = lookup.timetable("nyse").sessions(at("2024-11-27"), at("2024-12-02"))
    assert found.opens[0] == at("2024-11-27T14:30")
    closes = ["2024-11-27T21:00", "2024-11-29T18:00", "2024-12-02T21:00"]
    assert list(found.closes) == list(map(at, closes))


def test_no_version_knows_a_made_up_exchange(computed):
    assert lookup.timetable("nowhere") is None


@pytest.mark.parametrize("name", ["XNYS", "XSHG", "CMES"])
def test_timetables_match_the_library(name):
    first, last = "2015-01-01", "2024-12-31"
    schedule = library.exchange_calendars.get_calendar(name, first, last).schedule
    current = bundled().version == lookup.installed_version()
    for timetable in (library.compute(name), *([bundled().find(name)] if current else [])):
        found = timetable.sessions(at(first), at(last))
        assert np.array_equal(found.days, schedule.index)
        assert np.array_equal(found.opens, schedule["open"].dt.tz_convert(None))
        assert np.array_equal(found.closes, schedule["close"].dt.tz_convert(None))


def test_a_newer_version_is_asked_once_and_never_by_a_load(computed, monkeypatch):
    assert lookup.timetable("lse", quick=True).zone == "Europe/London"
    assert lookup.timetable("lse").zone == "UTC"
    assert lookup.timetable("XLON").zone == lookup.timetable("XLON", quick=True).zone == "UTC"
    assert computed == ["XLON"]
    monkeypatch.setattr(lookup, "installed_version", lambda: "100")
    lookup.timetable("XLON")
    assert computed == ["XLON", "XLON"]


def test_an_older_version_is_not_asked(computed, monkeypatch):
    monkeypatch.setattr(lookup, "installed_version", lambda: "4.9")
    assert (lookup.timetable("XLON").zone, computed) == ("Europe/London", [])


@pytest.mark.parametrize("kept", [0, 5, 100])
def test_a_damaged_cache_is_replaced(computed, home, kept):
    lookup.timetable("XLON")
    (saved,) = (home / "cache/exchanges").iterdir()
    saved.write_bytes(saved.read_bytes()[:kept])
    assert lookup.timetable("XLON").zone == lookup.timetable("XLON").zone == "UTC"
    assert len(computed) == 2


def test_a_cache_that_cannot_be_written_is_done_without(computed, home):
    home.write_text("a file, where a folder should be")
    assert lookup.timetable("XLON").zone == "UTC"


def test_a_first_load_on_the_day_of_the_last_bar_imports_no_pandas(tmp_path):
    closes(days_of("XNYS", "2024-06-12")).to_csv(tmp_path / "stock.csv")
    code = """
import sys, numpy
from btcwolf.prices import clock, load, source
clock.now = lambda: numpy.datetime64("2024-06-12T22:00:00")
print(load.load(source.Source(sys.argv[1])).cut, "pandas" in sys.modules)
"""
    command = [sys.executable, "-c", code, tmp_path / "stock.csv"]
    assert subprocess.check_output(command, text=True).split() == ["False", "False"]
