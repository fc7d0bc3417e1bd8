"""What is plotted of a test, and that the terminal and matplotlib both show it."""

from dataclasses import replace

import numpy as np
import pytest

from btcwolf.views import drawings, plots
from btcwolf.views.charts.drawing import Band, Dots, Drawing
from btcwolf.views.charts.timeline import time_chart
from btcwolf.views.report import figures
from btcwolf.views.skin import Skin
from tests.support import completed, cycles, daily, small, stormy
from tests.views.charts.test_charts import days, drawn

ASCII = Skin(ascii=True, colour=False)


def finished(bars, **settings):
    run = completed(bars, "modwt", "linear", small(**settings), save=False)
    return run, run.front_runner.forecasts


def test_moves_are_in_percent_and_the_misses_are_those_of_the_coverage():
    run, made = finished(stormy(600), horizon=3)
    drawing, close = drawings.forecasts(run, made), run.series.bars.close[run.test - 1 :]
    moves, (_, low, high, _) = drawing.dots.values, drawing.band
    assert moves == pytest.approx(100 * (close[3:] / close[:-3] - 1))
    assert drawing.dots.marked.tolist() == ((moves < low) | (moves > high)).tolist()
    covered = run.board.scores[run.systems[0]].coverage90
    assert 0 < 100 * drawing.dots.marked.mean() == pytest.approx(100 - covered)
    top, _ = figures.pictures(run)["forecast"].draw().axes
    (crosses,) = [line for line in top.lines if line.get_marker() == "x"]
    assert crosses.get_ydata().tolist() == moves[drawing.dots.marked].tolist()
    _, *rows = drawn(plots.chart(drawing, ASCII), 200, 30)
    assert "".join(rows).count("x") == drawing.dots.marked.sum()


def test_equity_and_drawdown_end_in_the_tables_figures():
    run, made = finished(cycles(400))
    equity, drawdown = drawings.trading(run, made)
    expected = run.board.holding, run.board.scores[run.systems[0]]
    for scores, worth, fall in zip(expected, equity.lines, drawdown.lines, strict=True):
        assert worth.values[[0, -1]] == pytest.approx([100, 100 + scores.strategy_return])
        assert fall.values.min() == pytest.approx(-scores.max_drawdown)
    assert "trading" in figures.pictures(run)


def test_a_price_that_crosses_zero_moves_in_its_own_units_and_is_not_traded():
    run, made = finished(daily(cycles(400).close - cycles(400).close[-30]))
    drawing = drawings.forecasts(run, made)
    assert drawing.dots.values == pytest.approx(np.diff(run.series.bars.close[run.test - 1 :]))
    assert ("%" in drawing.title, drawings.trading(run, made)) == (False, [])


def test_volatility_keeps_its_two_lines():
    run, made = finished(stormy(400), target="volatility")
    actual, _ = drawings.forecasts(run, made).lines
    assert actual.values.tolist() == run.board.actual.tolist()
    assert "trading" not in figures.pictures(run)


def test_look_ahead_has_no_band():
    drawing = drawings.forecasts(*finished(cycles(400), protocol="same-day"))
    assert (drawing.band, drawing.dots) == (None, None)


def test_forecasts_without_an_interval_claim_no_misses():
    run, made = finished(cycles(400))
    bare = replace(made, quantiles={})
    legend, *_ = drawn(plots.chart(drawings.forecasts(run, bare), ASCII), 80)
    assert legend.split() == ["Moves,", "%", "o", "actual", "/\\", "forecast"]


def test_thousands_of_misses_do_not_bury_the_hits():
    rng = np.random.default_rng(0)
    edge = 1.645 * rng.uniform(0.5, 1.5, 6000)
    moves = rng.normal(size=6000) * edge / 1.645
    dots = Dots("", moves, np.abs(moves) > edge, "")
    rows = drawn(
        time_chart(Drawing("", days(6000), [], Band("", -edge, edge), dots=dots), ASCII), 80, 16
    )
    text = "".join(rows)
    assert text.count("o") > text.count("x") > 50
