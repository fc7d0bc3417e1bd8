import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import btcwolf
from btcwolf.jobs import watch, watchlist
from btcwolf.jobs.risk import assess
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.views.charts.spark import sparkline
from btcwolf.views.skin import Skin
from tests.support import daily, random_walk, write_csv
from tests.yahoo_replay import chart, replay

WALK = random_walk(300)
NEXT_MORNING = WALK.times[-1] + np.timedelta64(30, "h")


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Two of one name, and the second ends in a crash. The clock is six hours past their close."""
    replay(monkeypatch, {}, NEXT_MORNING)
    monkeypatch.chdir(tmp_path)
    crash = daily(np.append(WALK.close[:-1], WALK.close[-2] * 0.8))
    for folder, bars in {"calm": WALK, "crash": crash}.items():
        (tmp_path / folder).mkdir()
        write_csv(tmp_path / folder / "prices.csv", bars)
    return "--data", "calm/prices.csv", "--data", "crash/prices.csv"


@pytest.fixture
def yahoo(files, monkeypatch):
    return replay(monkeypatch, dict.fromkeys("ABC", chart(WALK)), NEXT_MORNING)


def names(record):
    return [asset["name"] for asset in record["assets"]]


def test_each_asset_has_the_risk_models_figures(cli, files):
    calm, crash = cli.json("watch", *files)["assets"]
    (risk,) = assess(load(Source("calm/prices.csv")))
    assert (calm["name"], crash["name"]) == ("calm/prices.csv", "crash/prices.csv")
    assert (calm["last"], calm["date"]) == ("2019-10-27", "2019-10-28")
    assert (calm["last_close"], calm["age_hours"], calm["stale"]) == (WALK.close[-1], 6, False)
    assert calm["intervals"]["90"] == list(risk.intervals[90])
    assert (calm["var"]["99"], calm["volatility"]) == (risk.var[99], risk.volatility)
    assert (crash["change"], crash["broke_range"]) == (pytest.approx(-20), "below")
    assert crash["percentile"] > calm["percentile"]


def test_csv_and_the_api_say_what_json_does(cli, files):
    record = cli.json("watch", *files, "--data", "gone.csv", code=2)
    assert btcwolf.watch([*files[1::2], "gone.csv"]) == record
    text = cli("watch", *files, "--data", "gone.csv", "--format", "csv", code=2).stdout
    table, (calm, _) = pd.read_csv(io.StringIO(text)), record["assets"]
    assert table.loc[0, ["lo90", "hi90"]].tolist() == pytest.approx(calm["intervals"]["90"])
    assert table.error.notna().tolist() == [False, False, True]
    prices = btcwolf.load_prices(files[1])
    in_memory = btcwolf.watch({"mine": prices, "short": prices[:5]})
    assert in_memory["assets"] == [calm | {"name": "mine"}]
    assert in_memory["errors"][0]["source"] == "short"


@pytest.mark.parametrize("ascii", ["0", "1"])
def test_the_table_is_complete_at_80_columns(cli, files, tmp_path, ascii):
    tiny = write_csv(tmp_path / f"{'long' * 12}.csv", daily(WALK.close[:200] / 1e7))
    env = {"COLUMNS": "80", "BTCWOLF_ASCII": ascii}
    text = cli("watch", *files, "--data", tiny, env=env).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert text.isascii() == (ascii == "1")
    crash = next(line for line in text.splitlines() if line.startswith("crash")).split()
    asset = cli.json("watch", *files)["assets"][1]
    ends = [f"{100 * (end / asset['last_close'] - 1):+.1f}" for end in asset["intervals"]["90"]]
    assert crash[2:4] == ["6h", "*-20.0%"]
    assert crash[5:] == [*ends, f"{asset['var']['99']:.1f}%", f"{asset['percentile']:.0f}"]
    assert "!100d" in text


def test_a_sparkline_runs_from_the_first_value_to_the_last():
    assert sparkline(np.arange(30.0), 8, Skin()) == "▁▂▃▄▅▆▇█"
    assert sparkline(np.ones(30), 3, Skin(ascii=True)) == "---"


def test_the_saved_list_keeps_paths_and_options(cli, files, tmp_path, monkeypatch):
    assert "--save" in cli("watch", code=2).stderr
    both = pd.DataFrame(
        {"Bid": WALK.close, "Ask": WALK.close + 1}, pd.Index(WALK.times, name="Date")
    )
    both.to_csv("quotes.csv")
    cli("watch", *files, "--save")
    cli("watch", "--data", "calm/../quotes.csv", "--column", "Ask", "--add")
    cli("watch", "--data", "quotes.csv", "--column", "Bid", "--add")
    cli("watch", "--data", tmp_path / "calm/prices.csv", "--add")
    monkeypatch.chdir("crash")
    record = cli.json("watch", "--remove", "calm/prices.csv")
    assert names(record) == ["prices.csv", "quotes.csv Ask", "quotes.csv Bid"]
    assert record["assets"][1]["last_close"] == pytest.approx(WALK.close[-1] + 1)
    assert btcwolf.watch() == record


@pytest.mark.parametrize(
    "words",
    ["--save", "--data - --save", "--data gone.csv --save", "--remove x", "--data x --save --add"],
)
def test_a_mistake_leaves_the_list_as_it_was(cli, files, words):
    cli("watch", *files, "--save")
    before = watchlist.list_path().read_bytes()
    cli("watch", *words.split(), code=2)
    assert watchlist.list_path().read_bytes() == before


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"assets": [3]}', '{"assets": [{}]}', '{"assets": [{"data": 3}]}']
)
def test_a_damaged_list_is_reported_and_kept(cli, files, home, damage):
    home.mkdir()
    watchlist.list_path().write_text(damage)
    for words in ((), (*files, "--save"), (*files, "--add"), ("--remove", "x")):
        assert "is damaged" in cli("watch", *words, code=2).stderr
    assert len(cli.json("watch", *files)["assets"]) == 2
    assert watchlist.list_path().read_text() == damage


def test_a_rate_limit_stops_the_asking_and_hides_no_file(cli, files, yahoo):
    yahoo.replies["B"] = 429, "Too Many Requests"
    tickers = "--ticker", "a", "--ticker", "B", "--ticker", "C"
    record = cli.json("watch", *tickers, *files[:2], "--save", code=3)
    assert names(record) == ["prices.csv", "A"]
    assert [error["source"] for error in record["errors"]] == ["B", "C"]
    assert "C" not in yahoo.requests
    listed = json.loads(watchlist.list_path().read_text())["assets"]
    assert listed[1:] == [{"ticker": symbol} for symbol in "ABC"]


def test_offline_shows_the_cache_with_its_age_and_asks_nothing(cli, yahoo):
    cli("watch", "--ticker", "A")
    yahoo.urls.clear()
    yahoo.set_clock(NEXT_MORNING + np.timedelta64(3, "D"))
    record = cli.json("watch", "--ticker", "A", "--ticker", "B", "--offline", code=3)
    (asset,) = record["assets"]
    assert (asset["stale"], asset["age_hours"]) == (True, pytest.approx(78, abs=0.1))
    assert "saved at 2019-10-28 06:00" in asset["notes"][-1]
    assert yahoo.urls == []


def test_rows_are_made_one_at_a_time(yahoo):
    rows = watch.watch([Source(ticker="A"), Source(ticker="B")])
    assert (next(rows).name, set(yahoo.requests)) == ("A", {"A"})


@given(
    st.sets(
        st.builds(
            Source,
            data=st.sampled_from(["/p.csv", "/a/p.csv", "/b/a/p.csv", "/b/p.csv", "/p.csv X"]),
            column=st.sampled_from([None, "", "X"]),
            symbol=st.sampled_from([None, "X"]),
        )
    )
)
def test_no_source_loses_its_row_to_a_namesake(sources):
    assert set(watchlist.by_name([*sources, *sources]).values()) == sources
