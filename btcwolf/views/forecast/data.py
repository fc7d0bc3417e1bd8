"""A forecast as JSON and CSV."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.jobs.forecast import Forecast
from btcwolf.jobs.risk import TAILS, Risk
from btcwolf.views.records import Record, system_names, to_csv

BOUNDS = tuple(f"{end}{level}" for level in LEVELS for end in ("lo", "hi"))
_CHANCES = ("price", "chance_above", "chance_below")
_EXITS = ("stop", "take_profit")
FIELDS = (
    *("name", "date", "last_close", "forecast", *BOUNDS, "system", "late", *_CHANCES),
    *("horizon", "volatility", "side", "var95", "var99", "shortfall95", "shortfall99"),
    *(f"{name}_{key}" for name in _EXITS for key in ("price", "touch", "close")),
    *("position_value", "position_units"),
)
PREDICTION_FIELDS = (
    *("origin", "date", "horizon", "actual", "forecast"),
    *("lo90", "hi90", "var95", "var99", "stop_touch"),
)


def forecast_record(made: Forecast) -> Record:
    horizons = [horizon_record(risk) for risk in made.risks]
    first, series, asked = horizons[0], made.run.series, _prices(made.first)
    return {
        "data": series.describe(),
        "date": first["date"],
        "unit": series.unit,
        "last_close": made.first.last_close,
        **{key: first[key] for key in ("forecast", "intervals")},
        **(asked[0] if asked else dict.fromkeys(_CHANCES)),
        "prices": asked,
        "system": made.system,
        **{key: first[key] for key in ("systems", "backtest")},
        "late": made.late,
        "settings": asdict(made.run.settings),
        "side": _side(made.first),
        "horizons": horizons,
    }


def horizon_record(risk: Risk) -> Record:
    intervals, position, weights = risk.intervals, risk.position, risk.prediction.weights
    return {
        "horizon": risk.horizon,
        "date": risk.date,
        "forecast": risk.forecast,
        "intervals": intervals,
        "intervals_percent": {n: [*map(risk.change, ends)] for n, ends in intervals.items()},
        "volatility": risk.volatility,
        "var": risk.var,
        "shortfall": risk.shortfall,
        **dict.fromkeys(_EXITS),
        **{name: asdict(chances) for name, chances in risk.exits.items()},
        "position": position and asdict(position),
        "prices": _prices(risk),
        "systems": [system_names(each) | {"weight": weight} for each, weight in weights.items()],
        "backtest": _backtest(risk),
    }


def forecast_rows(made: Forecast) -> Iterator[Record]:
    """One for each horizon, or for each horizon and price."""
    for risk in made.risks:
        row = {"name": risk.series.name, "system": made.system, "late": made.late} | _row(risk)
        yield from (row | chances for chances in _prices(risk) or [{}])


def predictions_csv(made: Forecast) -> str:
    rows = (
        {"horizon": risk.horizon, **dict(zip(columns, cells, strict=True))}
        for risk, columns in zip(made.risks, map(_predictions, made.risks), strict=True)
        for cells in zip(*columns.values(), strict=True)
    )
    return to_csv(rows, PREDICTION_FIELDS)


def bounds(intervals: Mapping[int, tuple[float, float]]) -> Record:
    return dict(zip(BOUNDS, (end for level in LEVELS for end in intervals[level]), strict=True))


def _row(risk: Risk) -> Record:
    plain = ("date", "last_close", "forecast", "horizon", "volatility")
    row = {name: getattr(risk, name) for name in plain} | bounds(risk.intervals)
    row |= {f"var{level}": loss for level, loss in risk.var.items()}
    row |= {f"shortfall{level}": loss for level, loss in risk.shortfall.items()}
    for name, figures in {**risk.exits, "position": risk.position}.items():
        row |= {f"{name}_{key}": value for key, value in vars(figures).items()} if figures else {}
    return row | {"side": _side(risk)}


def _backtest(risk: Risk) -> Record:
    record, side = risk.record, risk.trade.losing_side
    misses = {level: record.misses(level) for level in LEVELS}
    asked = {name: risk.as_far_as(chances.price) for name, chances in risk.exits.items()}
    return {
        "rows": len(record.origins),
        "independent": record.independent,
        "rmse_ratio": record.rmse_ratio,
        "dm_p": record.dm_p,
        "coverage": {level: each.inside for level, each in misses.items()},
        "below": {level: each.below for level, each in misses.items()},
        "above": {level: each.above for level, each in misses.items()},
        "coverage_p": {level: each.p for level, each in misses.items()},
        "volatility": asdict(record.volatility),
        "var": {level: asdict(record.breaches(level, side)) for level in TAILS},
        "shortfall": {level: asdict(record.shortfall(level, side)) for level in TAILS},
        **dict.fromkeys(_EXITS),
        **{
            name: {"touch": asdict(record.touches(*at)), "close": asdict(record.closes_beyond(*at))}
            for name, at in asked.items()
        },
    }


def _predictions(risk: Risk) -> dict[str, list[str] | list[float]]:
    record, prediction, series = risk.record, risk.prediction, risk.series
    low, high = prediction.interval(90)
    figures = {"forecast": prediction.points, "lo90": low, "hi90": high}
    for level in TAILS:
        figures[f"var{level}"] = prediction.percent(prediction.loss(level, risk.trade.losing_side))
    if risk.trade.stop is not None:
        figures["stop_touch"] = prediction.touch_chance(*risk.as_far_as(risk.trade.stop))
    return {
        "origin": series.iso(series.bars.times[record.origins]),
        "date": series.iso(series.bars.times[record.origins + risk.horizon]),
        "actual": record.actual.tolist(),
        **{name: record.tested(values).tolist() for name, values in figures.items()},
    }


def _prices(risk: Risk) -> list[Record]:
    found = ((price, risk.chance_above(price)) for price in risk.trade.prices)
    return [dict(zip(_CHANCES, (price, up, 1 - up), strict=True)) for price, up in found]


def _side(risk: Risk) -> str:
    return "short" if risk.trade.short else "long"
