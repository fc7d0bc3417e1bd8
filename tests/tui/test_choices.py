"""The form's text, the command that it stands for, and what is remembered."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.tui import launch
from btcwolf.tui.choices import DEFAULTS, command_of, plan_of
from btcwolf.tui.memory import opening_choices, remember
from btcwolf.tui.zoom import FEWEST_BARS, Zoom


@pytest.fixture
def opening(monkeypatch):
    """The choices that a `btcwolf tui` command line opens with."""

    def choices(*arguments):
        seen = []
        monkeypatch.setattr(launch, "launch", lambda given, presets, ascii: seen.append(given))
        assert CliRunner().invoke(app, ["tui", *arguments]).exit_code in (0, None)
        return opening_choices(*seen)

    return choices


def test_flags_outrank_presets_which_outrank_memory(opening, monkeypatch):
    remember(DEFAULTS | {"wolves": "5", "iterations": "5", "seed": "5"})
    monkeypatch.setenv("BTCWOLF_WOLVES", "6")
    monkeypatch.setenv("BTCWOLF_ITERATIONS", "6")
    settings = plan_of(opening("--wolves", "12")).settings
    assert (settings.wolves, settings.iterations, settings.seed, settings.modes) == (12, 6, 5, 5)


def test_a_new_source_drops_the_old_one_and_its_dates(opening):
    remember(DEFAULTS | {"kind": "file", "data": "a.csv", "end": "2020-01-01", "test_size": "50"})
    assert opening()["data"] == str(Path("a.csv").absolute())
    choices = opening("--ticker", "SPY", "--test-start", "2024-01-01")
    assert command_of(choices, {}).split()[2:] == [
        *("--ticker", "SPY", "--decomp", "all", "--model", "all", "--test-start", "2024-01-01")
    ]


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00", b"[]", b'{"kind": 3}', b'{"kind": "sample", "wolves": "many"}']
)
def test_damaged_memory_gives_the_defaults(home, content):
    home.mkdir()
    (home / "tui.json").write_bytes(content)
    assert opening_choices({}) == DEFAULTS


def test_what_cannot_last_is_not_remembered(home):
    remember(DEFAULTS | {"kind": "file", "data": "-", "saved": "fresh"})
    assert opening_choices({}) == DEFAULTS


def test_an_unwritable_home_is_harmless(home):
    home.write_text("a file, where a folder should be")
    remember(DEFAULTS | {"wolves": "5"})
    assert opening_choices({}) == DEFAULTS


def test_the_command_overrides_presets_and_quotes_names():
    choices = DEFAULTS | {"kind": "file", "data": "it's $x.csv", "decomp": "vmd", "model": "rgp"}
    words = shlex.split(command_of(choices, {"wolves": "30", "test_size": "0.5"}))
    assert words[2:] == ["--data", "it's $x.csv", "--test-size", "0.2", "--wolves", "12"]


@given(st.integers(16, 10**6), st.lists(st.tuples(st.floats(0.01, 9), st.floats(-9, 9))))
def test_any_zooming_and_panning_leaves_bars_in_sight(bars, moves):
    zoom = Zoom.of(bars)
    for factor, screens in moves:
        zoom = zoom.scaled(factor).shifted(screens)
    assert len(range(bars)[zoom.bars]) == zoom.count >= FEWEST_BARS
