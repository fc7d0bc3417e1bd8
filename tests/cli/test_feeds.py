"""What the commands make of faulty feeds."""

import numpy as np
import pandas as pd
import pytest

from tests.support import SMALL_FLAGS, random_walk

ROWS = 500
DAYS = pd.bdate_range(end="2023-09-08", periods=ROWS, name="Date")
WALK = random_walk(ROWS).close


@pytest.fixture
def feed(tmp_path):
    """Writes columns to a file, and gives the options of a small study of it."""

    def write(days=DAYS, **columns):
        pd.DataFrame(columns, days).to_csv(tmp_path / "feed.csv")
        return "--data", tmp_path / "feed.csv", *SMALL_FLAGS

    return write


def test_a_frozen_feed_gets_no_forecast(cli, feed):
    frozen = np.append(WALK[:-12], np.full(12, WALK[-13]))
    refusal = cli("forecast", *feed(Close=frozen), code=3)
    assert "frozen" in refusal.stderr
    assert "12 bars" in refusal.stderr
    assert not refusal.stdout


@pytest.mark.parametrize("factor", [100, -1])
def test_a_slip_leaves_the_intervals_as_they_were(cli, feed, factor):
    sound = cli.json("forecast", *feed(DAYS.delete(-3), Close=np.delete(WALK, -3)))
    slipped = np.where(DAYS[-3] == DAYS, factor * WALK, WALK)
    assert cli.json("forecast", *feed(Close=slipped))["intervals"] == sound["intervals"]


def test_filled_weekends_are_followed_by_monday(cli, feed):
    filled = pd.Series(WALK, DAYS).reindex(pd.date_range(DAYS[0], "2023-09-10"), method="ffill")
    made = cli.json("forecast", *feed(filled.index, Close=filled))
    assert (made["date"], made["data"]["rows"]) == ("2023-09-11", ROWS)


def test_coarse_rounding_gets_no_claims(cli, feed):
    study = feed(Close=random_walk(ROWS, step=0.004).close.round())
    run = cli.json("run", *study)
    for scores in (*run["systems"], *run["baselines"]):
        assert (scores["direction"], scores["strategy_return"]) == (None, None)
        assert not scores["beats_naive"]
    made = cli("forecast", *study)
    assert "rounded to 1," in made.stderr
    assert "earns no move" in made.stdout


def test_payouts_give_no_win(cli, feed):
    earned = 100 * np.exp(np.random.default_rng(0).normal(2e-4, 3e-5, ROWS).cumsum())
    paid_out = 100 * earned / earned[np.arange(ROWS) // 21 * 21]
    study = feed(**{"Close": paid_out.round(2), "Adj Close": earned.round(4)})
    run = cli.json("run", *study)
    assert not run["systems"][0]["beats_naive"]
    held = earned[-1] / earned[-1 - run["test"]["rows"]] - 1
    assert run["buy_and_hold"] == pytest.approx(100 * held, abs=0.25)  # less two fees
    assert "led naive only by drift" in cli("forecast", *study).stdout


def test_a_policy_rates_intervals_hold_its_last_value(cli, feed):
    rate = np.repeat([2.0, 2.25, 2.75, 3.5, 4.0, 4.25, 4.75, 4.5], 63)[-ROWS:]
    made = cli.json("forecast", *feed(Close=rate))
    assert made["forecast"] == pytest.approx(4.5, abs=0.01)
    for low, high in made["intervals"].values():
        assert low <= 4.5 <= high


def test_a_short_daily_part_is_told_why_and_which_window_works(cli, feed):
    weeks = pd.date_range(end=DAYS[-201], periods=300, freq="7D")
    source = feed(weeks.append(DAYS[-200:]), Close=WALK)[:2]
    refusal = " ".join(cli("forecast", *source, code=2).stderr.split())
    assert "when the length of a bar changes" in refusal
    window = refusal.partition("--window ")[2].split()[0]
    made = cli.json("forecast", *source, "--window", window, "--wolves", 4, "--iterations", 2)
    assert (made["date"], made["unit"]) == ("2023-09-11", "day")


@pytest.mark.parametrize("target", ["price", "volatility"])
@pytest.mark.parametrize("names", [("Open", "High", "Low", "Close"), ("High", "Low", "Close")])
def test_ranges_that_span_the_next_move_give_nothing_away(cli, feed, tmp_path, target, names):
    following = np.append(WALK[1:], WALK[-1])
    high, low = np.maximum(WALK, following) * 1.001, np.minimum(WALK, following) / 1.001
    bars = {"Open": WALK, "High": high, "Low": low, "Close": WALK}

    def predictions(*kept):
        study = feed(**{name: bars[name] for name in kept})
        cli("run", *study, "--target", target, "--fresh", "--predictions", tmp_path / "p.csv")
        return pd.read_csv(tmp_path / "p.csv")[["actual", "forecast", "lo90", "hi90"]]

    pd.testing.assert_frame_equal(predictions(*names), predictions("Close"))
