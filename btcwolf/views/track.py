"""The track record, as data and tables."""

from collections.abc import Sequence
from dataclasses import asdict

from btcwolf.engine.risk.distribution import LEVELS
from btcwolf.jobs.track import Entry
from btcwolf.jobs.track import Record as TrackRecord
from btcwolf.views import numbers
from btcwolf.views.forecast.data import BOUNDS, bounds
from btcwolf.views.records import Record
from btcwolf.views.scores import percent
from btcwolf.views.table import Column, Row, Table

ENTRY_FIELDS = (
    *("name", "made", "date", "status", "system", "last_close", "forecast", "actual"),
    *("actual_date", *BOUNDS, "settings", "horizon"),
)


def track_record(record: TrackRecord) -> Record:
    return {
        "name": record.name,
        "horizon": record.horizon,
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
    known = vars(issued) | {"made": saved.made, "status": entry.status} | bounds(issued.intervals)
    known |= {"actual": saved.actual, "actual_date": saved.outcome and saved.outcome.date}
    return {field: known[field] for field in (*ENTRY_FIELDS, "versions")}


def track_table(records: Sequence[TrackRecord]) -> Table:
    headers = ["Scored", "Pending", "Late", "x naive", *(f"{level}%" for level in LEVELS)]
    rows = [
        Row(
            [
                _title(record),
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
    return Table(f"Latest forecasts: {_title(record)}", columns, rows)


def _title(record: TrackRecord) -> str:
    return record.name + f", {record.horizon} bars ahead" * (record.horizon > 1)
