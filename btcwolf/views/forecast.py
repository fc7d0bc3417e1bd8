"""A forecast and the track record, as data, words and tables."""

from collections.abc import Sequence
from dataclasses import asdict

from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.jobs.forecast import Forecast
from btcwolf.jobs.track import Entry
from btcwolf.jobs.track import Record as TrackRecord
from btcwolf.views import numbers
from btcwolf.views.charts.fan import fan_chart
from btcwolf.views.charts.grid import Chart
from btcwolf.views.records import Record, system_names
from btcwolf.views.results import bars
from btcwolf.views.scores import percent
from btcwolf.views.skin import Skin
from btcwolf.views.table import Column, Row, Table

LATE = "The outcome is already known, wholly or in part, so this stays out of the track record."
VISIBLE = 5e-5  # a smaller gain or loss is printed as 1.0000
_BOUNDS = tuple(f"{end}{level}" for level in LEVELS for end in ("lo", "hi"))
_CHANCES = ("price", "chance_above", "chance_below")
FORECAST_FIELDS = (
    *("name", "date", "last_close", "forecast", *_BOUNDS, "system", "late"),
    *_CHANCES,
)
ENTRY_FIELDS = (
    *("name", "made", "date", "status", "system", "last_close", "forecast", "actual"),
    *("actual_date", *_BOUNDS, "settings"),
)


def forecast_record(made: Forecast, prices: Sequence[float] = ()) -> Record:
    run, prediction = made.run, made.prediction
    asked = [_chances(made, price) for price in prices]
    return {
        "data": run.series.describe(),
        "date": made.date,
        "unit": run.series.unit,
        "last_close": float(run.series.bars.close[-1]),
        "forecast": prediction.forecast,
        "intervals": prediction.intervals,
        **(asked[0] if asked else dict.fromkeys(_CHANCES)),
        "prices": asked,
        "system": made.system,
        "systems": [
            system_names(s) | {"weight": weight} for s, weight in prediction.weights.items()
        ],
        "backtest": {
            "rows": len(run.test_times),
            "rmse_ratio": prediction.rmse_ratio,
            "dm_p": prediction.dm_p,
            "coverage": prediction.coverage,
        },
        "late": made.late,
        "settings": asdict(run.settings),
    }


def forecast_rows(made: Forecast, prices: Sequence[float] = ()) -> list[Record]:
    """One, or one for each price."""
    named: Record = {"name": made.run.series.name}
    row = named | forecast_record(made) | _bounds(made.prediction.intervals)
    return [row | _chances(made, price) for price in prices] or [row]


def headline(made: Forecast) -> str:
    series, forecast = made.run.series, made.prediction.forecast
    last = float(series.bars.close[-1])
    change = f"{(forecast - last) / abs(last):+z.2%}" if last else f"{forecast:+z.3g}"
    return (
        f"Next {series.unit}, {made.date}: {numbers.price(forecast)} "
        f"({change} from the last close, {numbers.price(last)})"
    )


def skill(made: Forecast) -> str:
    """How far the systems were trusted, and how that has done against naive."""
    prediction = made.prediction
    weight, how = sum(prediction.weights.values()), "tied with naive"
    if prediction.dm_p < SIGNIFICANCE and abs(prediction.rmse_ratio - 1) > VISIBLE:
        how = _lead(made) if prediction.rmse_ratio < 1 else "lost to naive"
    trust = f"The record of {made.system} earns {weight:.0%} of its move"
    if not weight:
        trust = f"The record of {made.system} earns no move from the last close"
    return (
        f"{trust}. Over the last {bars(made.run.series, len(made.run.test_times))}, such forecasts "
        f"{how}: {numbers.ratio(prediction.rmse_ratio)} x its error "
        f"(p {numbers.p_value(prediction.dm_p)})."
    )


def _lead(made: Forecast) -> str:
    """As in `run`, following a steady drift, such as a fund's interest, is no win."""
    drift = made.run.extra_scores.get("drift")
    by_drift = drift and drift.beats_naive and not made.run.winners
    return "led naive only by drift" if by_drift else "beat naive"


def chances(made: Forecast, price: float) -> str:
    above = made.prediction.chance_above(price)
    return (
        f"Chance of closing above {numbers.price(price)}: {_chance(above)}; "
        f"below: {_chance(1 - above)}."
    )


def intervals_table(made: Forecast) -> Table:
    prediction = made.prediction
    rows = [
        Row([f"{level}%", *map(numbers.price, ends), percent(prediction.coverage[level], 1)])
        for level, ends in prediction.intervals.items()
    ]
    return Table("", [*map(Column, ("Interval", "Low", "High", "Really covered"))], rows)


def fan(made: Forecast, skin: Skin, price: float | None = None) -> Chart:
    prices, prediction = made.run.series.bars, made.prediction
    return fan_chart(
        prices.times,
        prices.close,
        made.time,
        prediction.forecast,
        prediction.intervals,
        skin,
        mark=price,
    )


def track_record(record: TrackRecord) -> Record:
    return {
        "name": record.name,
        **{
            status: record.count(status)
            for status in ("scored", "pending", "late", "repeat", "void")
        },
        **asdict(record.errors),
        "naive": asdict(record.naive),
        "rmse_ratio": record.rmse_ratio,
        "coverage": record.coverage,
        "forecasts": [entry_row(entry) for entry in record.entries],
    }


def entry_row(entry: Entry) -> Record:
    saved, issued = entry.saved, entry.saved.issued
    known = vars(issued) | {"made": saved.made, "status": entry.status} | _bounds(issued.intervals)
    known |= {"actual": saved.actual, "actual_date": saved.outcome and saved.outcome.date}
    return {field: known[field] for field in (*ENTRY_FIELDS, "versions")}


def track_table(records: Sequence[TrackRecord]) -> Table:
    headers = ["Scored", "Pending", "Late", "x naive", *(f"{level}%" for level in LEVELS)]
    rows = [
        Row(
            [
                record.name,
                *(str(record.count(status)) for status in ("scored", "pending", "late")),
                numbers.ratio(record.rmse_ratio),
                *(percent(record.coverage[level], 0) for level in LEVELS),
            ]
        )
        for record in records
    ]
    columns = [Column("Source", left=True, wraps=True), *map(Column, headers)]
    note = "50% to 95%: how often each interval held the outcome. Late forecasts never count."
    return Table("Track record", columns, rows, [note])


def entries_table(record: TrackRecord, latest: int) -> Table:
    columns = [Column("Date", left=True), Column("Forecast"), Column("90% low"), Column("90% high")]
    columns += [Column("Actual"), Column("Status", left=True), Column("System", left=True, spare=1)]
    rows = []
    for entry in reversed(record.entries[-latest:]):
        issued, actual = entry.saved.issued, entry.saved.actual
        low, high = issued.intervals[90]
        prices = map(numbers.price, (issued.forecast, low, high, actual))
        if entry.status == "scored" and actual is not None:
            inside = low <= actual <= high
            status = "inside" if inside else "outside"
            rows.append(
                Row([issued.date, *prices, status, issued.system], None if inside else "bad")
            )
        else:
            rows.append(Row([issued.date, *prices, entry.status, issued.system], "muted"))
    return Table(f"Latest forecasts: {record.name}", columns, rows)


def _bounds(intervals: dict[int, tuple[float, float]]) -> Record:
    return dict(zip(_BOUNDS, (end for level in LEVELS for end in intervals[level]), strict=True))


def _chances(made: Forecast, price: float) -> Record:
    above = made.prediction.chance_above(price)
    return dict(zip(_CHANCES, (price, above, 1 - above), strict=True))


def _chance(share: float) -> str:
    return "under 0.1%" if share < 0.001 else "over 99.9%" if share > 0.999 else f"{share:.1%}"
