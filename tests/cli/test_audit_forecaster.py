import csv
import io

import pytest

CODE = """
def honest(prices):
    print("fitting")
    return prices.shift()

def same_day(bars):
    return (bars.High + bars.Close.shift()) / 2

def deaf(prices):
    return prices * 0

def broken(prices):
    return prices.no_such_method()
"""


@pytest.fixture
def target(tmp_path):
    (tmp_path / "mine.py").write_text(CODE)
    return f"{tmp_path / 'mine.py'}:{{}}".format


def test_an_honest_forecaster_passes(cli, target):
    report = cli.json("audit", "--forecaster", target("honest"))
    assert (report["kind"], report["leaks"]) == ("forecaster", False)
    assert "no forecast moved" in report["verdict"]


def test_the_same_days_high_is_a_feature_but_no_forecast(cli, target):
    cli("audit", "--frame", "--features", target("same_day"))
    args = "audit", "--frame", "--forecaster", target("same_day")
    assert "their own date" in " ".join(cli(*args, code=4).stdout.split())
    (row,) = csv.DictReader(io.StringIO(cli(*args, "--format", "csv", code=4).stdout))
    assert (row["name"], row["reach"], row["cause"]) == ("forecast", "1", "own-date")


def test_a_function_that_ignores_its_input_cannot_be_judged(cli, target):
    assert "cannot be judged" in cli("audit", "--forecaster", target("deaf"), code=2).stderr


@pytest.mark.parametrize("option", ["--features", "--forecaster"])
def test_a_failure_shows_the_functions_own_traceback(cli, target, option):
    said = cli("audit", option, target("broken"), code=2).stderr
    assert "return prices.no_such_method()" in said
    assert "subject.py" not in said


def test_options_that_clash_are_refused(cli):
    assert "--frame needs" in cli("audit", "--frame", code=2).stderr
    assert "not both" in cli("audit", "--features", "a:b", "--forecaster", "a:b", code=2).stderr
